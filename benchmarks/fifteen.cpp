// A*, plain and tuned, and IDA* for the 15-puzzle, with the Manhattan distance kept up to date move by move.
// The goal has the blank first. Each function gives the fewest moves and counts the nodes it expands.
// Moves are tried, and ties broken, as searchcore does, so that both expand the same nodes.

#include <sys/mman.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <queue>
#include <unordered_map>
#include <vector>

namespace {

struct Tables {
    std::vector<int> near[16];
    int away[16][16];  // [tile][cell]

    Tables() {
        for (int cell = 0; cell < 16; cell++) {
            if (cell >= 4) near[cell].push_back(cell - 4);
            if (cell < 12) near[cell].push_back(cell + 4);
            if (cell % 4 > 0) near[cell].push_back(cell - 1);
            if (cell % 4 < 3) near[cell].push_back(cell + 1);
            for (int tile = 0; tile < 16; tile++)
                away[tile][cell] = tile ? std::abs(tile / 4 - cell / 4) + std::abs(tile % 4 - cell % 4) : 0;
        }
    }
};

const Tables tables;

int manhattan(const int* tiles) {
    int total = 0;
    for (int cell = 0; cell < 16; cell++) total += tables.away[tiles[cell]][cell];
    return total;
}

int blank_of(const int* tiles) { return std::find(tiles, tiles + 16, 0) - tiles; }

struct Open {
    int f, age, g, blank;
    uint64_t board;
    bool operator<(const Open& other) const { return f != other.f ? f > other.f : age < other.age; }
};

struct Seen {
    int g;
    uint64_t parent;
};

// Zeroed memory that is touched only as it is used, in huge pages where the system has them.
template <class T>
struct Pages {
    size_t count;
    T* items;

    explicit Pages(size_t count) : count(count) {
        void* start = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED) std::abort();
#ifdef MADV_HUGEPAGE
        madvise(start, count * sizeof(T), MADV_HUGEPAGE);
#endif
        items = static_cast<T*>(start);
    }
    Pages(const Pages&) = delete;
    ~Pages() { munmap(items, count * sizeof(T)); }
    T& operator[](size_t at) { return items[at]; }
};

struct Node {
    uint64_t board;
    uint32_t parent;
    uint8_t g, blank, came_from;
    bool superseded;
};

// Open addressing with linear probing, at most half full. A slot holds 32 bits of the board's hash, so a
// probe seldom reads a node and growing never does, and the node's place in the pool; 0 is an empty slot.
struct Table {
    struct Slot {
        uint32_t hash, node;
    };
    Pages<Slot> slots{1 << 16};

    static uint32_t hash(uint64_t board) { return (board ^ board >> 32) * 0x9E3779B97F4A7C15 >> 32; }
    size_t home(uint32_t hash) const { return hash * slots.count >> 32; }

    Slot& find(uint64_t board, uint32_t hash, Pages<Node>& pool) {
        for (size_t at = home(hash);; at = (at + 1) & (slots.count - 1)) {
            Slot& slot = slots[at];
            if (!slot.node || (slot.hash == hash && pool[slot.node].board == board)) return slot;
        }
    }

    void make_room(size_t nodes) {
        if (2 * nodes <= slots.count) return;
        Pages<Slot> old(2 * slots.count);
        std::swap(old.count, slots.count);
        std::swap(old.items, slots.items);
        for (size_t from = 0; from < old.count; from++) {
            if (!old[from].node) continue;
            size_t at = home(old[from].hash);
            while (slots[at].node) at = (at + 1) & (slots.count - 1);
            slots[at] = old[from];
        }
    }
};

uint64_t packed(const int* tiles) {
    uint64_t board = 0;
    for (int cell = 0; cell < 16; cell++) board |= uint64_t(tiles[cell]) << 4 * cell;
    return board;
}

struct Deepening {
    std::vector<int> tiles, path;
    int bound, beyond;
    long long expanded = 0;

    bool search(int blank, int came_from, int g, int h) {
        if (h == 0) return true;
        expanded++;
        for (int cell : tables.near[blank]) {
            if (cell == came_from) continue;
            int tile = tiles[cell];
            int next_h = h + tables.away[tile][blank] - tables.away[tile][cell];
            if (g + 1 + next_h > bound) {
                beyond = std::min(beyond, g + 1 + next_h);
                continue;
            }
            tiles[blank] = tile;
            if (search(cell, blank, g + 1, next_h)) {
                path.push_back(cell);
                return true;
            }
            tiles[cell] = tile;
        }
        return false;
    }
};

}  // namespace

extern "C" int astar(const int* tiles, long long* expanded) {
    uint64_t start = packed(tiles);
    std::unordered_map<uint64_t, Seen> seen{{start, {0, start}}};
    std::priority_queue<Open> open;
    int age = 0;
    open.push({manhattan(tiles), age++, 0, blank_of(tiles), start});
    for (*expanded = 0; !open.empty();) {
        Open node = open.top();
        open.pop();
        if (seen[node.board].g < node.g) continue;
        if (node.f == node.g) {
            int moves = 0;
            for (uint64_t board = node.board; board != start; board = seen[board].parent) moves++;
            return moves;
        }
        ++*expanded;
        for (int cell : tables.near[node.blank]) {
            uint64_t tile = node.board >> 4 * cell & 15;
            uint64_t board = node.board ^ tile << 4 * cell ^ tile << 4 * node.blank;
            auto [entry, is_new] = seen.try_emplace(board);
            if (!is_new && entry->second.g <= node.g + 1) continue;
            entry->second = {node.g + 1, node.board};
            int f = node.f + 1 + tables.away[tile][node.blank] - tables.away[tile][cell];
            open.push({f, age++, node.g + 1, cell, board});
        }
    }
    return -1;
}

// An open-addressed table, a stack for each f, and a pool of nodes. The move back is never generated, and
// the slots of all the children are prefetched before the first is read.
extern "C" int tuned_astar(const int* tiles, long long* expanded) {
    Pages<Node> pool(1 << 27);
    Table table;
    std::vector<uint32_t> buckets[128];
    uint32_t used = 1;
    uint64_t start = packed(tiles);
    pool[used] = {start, 0, 0, uint8_t(blank_of(tiles)), 16, false};
    table.find(start, Table::hash(start), pool) = {Table::hash(start), used};
    buckets[manhattan(tiles)].push_back(used++);
    *expanded = 0;
    for (int f = 0; f < 126; f++) {
        while (!buckets[f].empty()) {
            uint32_t index = buckets[f].back();
            buckets[f].pop_back();
            Node node = pool[index];
            if (node.superseded) continue;
            if (node.g == f) {
                int moves = 0;
                for (; pool[index].parent; index = pool[index].parent) moves++;
                return moves;
            }
            if (used + 4 > pool.count) return -1;
            ++*expanded;
            table.make_room(used + 4);
            struct {
                uint64_t board;
                uint32_t hash;
                int cell, f;
            } children[4];
            int count = 0;
            for (int cell : tables.near[node.blank]) {
                if (cell == node.came_from) continue;
                uint64_t tile = node.board >> 4 * cell & 15;
                uint64_t board = node.board ^ tile << 4 * cell ^ tile << 4 * node.blank;
                int change = tables.away[tile][node.blank] - tables.away[tile][cell];
                children[count] = {board, Table::hash(board), cell, f + 1 + change};
                __builtin_prefetch(&table.slots[table.home(children[count++].hash)]);
            }
            for (int i = 0; i < count; i++) {
                auto& child = children[i];
                Table::Slot& slot = table.find(child.board, child.hash, pool);
                if (slot.node) {
                    if (pool[slot.node].g <= node.g + 1) continue;
                    pool[slot.node].superseded = true;
                }
                pool[used] = {child.board, index, uint8_t(node.g + 1), uint8_t(child.cell), node.blank, false};
                slot = {child.hash, used};
                buckets[child.f].push_back(used++);
            }
        }
    }
    return -1;
}

extern "C" int ida_star(const int* tiles, long long* expanded) {
    int h = manhattan(tiles);
    Deepening state{{tiles, tiles + 16}, {}, h, INT_MAX};
    while (!state.search(blank_of(tiles), -1, 0, h)) {
        state.bound = state.beyond;
        state.beyond = INT_MAX;
    }
    *expanded = state.expanded;
    return state.path.size();
}
