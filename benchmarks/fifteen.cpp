// Plain A* and IDA* for the 15-puzzle, with the Manhattan distance kept up to date move by move.
// The goal has the blank first. Each function gives the fewest moves and counts the nodes it expands.
// Moves are tried, and ties broken, as searchcore does, so that both expand the same nodes.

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
    uint64_t start = 0;
    for (int cell = 0; cell < 16; cell++) start |= uint64_t(tiles[cell]) << 4 * cell;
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
