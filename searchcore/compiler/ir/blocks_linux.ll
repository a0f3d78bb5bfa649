; In place of blocks.ll on Linux: a block of 2 MB or more is a mapping of its own, in huge pages. That saves
; most of its page faults and TLB misses, and it grows without being copied. A slot's second word is the
; block's size: as it is for a mapping, and negated for one from the C library.

declare void @PyMem_RawFree(ptr)
declare ptr @PyMem_RawRealloc(ptr, i64)
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare ptr @mremap(ptr, i64, i64, i32, ...)
declare i32 @munmap(ptr, i64)
declare i32 @madvise(ptr, i64, i32)
declare ptr @memcpy(ptr, ptr, i64)

define internal void @release(ptr %slot) {
  %block = load ptr, ptr %slot
  %second = getelementptr i64, ptr %slot, i64 1
  %size = load i64, ptr %second
  %mapped = icmp sgt i64 %size, 0
  br i1 %mapped, label %unmap, label %free
unmap:
  call i32 @munmap(ptr %block, i64 %size)
  ret void
free:
  call void @PyMem_RawFree(ptr %block)
  ret void
}

; Gives null, and leaves the block as it is, if there is no memory.
define internal ptr @resize(ptr %slot, i64 %bytes, i1 %sparse) noinline {
  %old = load ptr, ptr %slot
  %second = getelementptr i64, ptr %slot, i64 1
  %size = load i64, ptr %second
  %padded = add i64 %bytes, 2097151
  %length = and i64 %padded, -2097152
  %mapped = icmp sgt i64 %size, 0
  br i1 %mapped, label %remap, label %choose
choose:
  %small = icmp slt i64 %bytes, 2097152
  %plain = or i1 %small, %sparse
  br i1 %plain, label %reallocate, label %map
reallocate:
  %allocated = call ptr @PyMem_RawRealloc(ptr %old, i64 %bytes)
  %negated = sub i64 0, %bytes
  %refused = icmp eq ptr %allocated, null
  br i1 %refused, label %failed, label %keep
remap:
  %moved = call ptr (ptr, i64, i64, i32, ...) @mremap(ptr %old, i64 %size, i64 %length, i32 1) ; MREMAP_MAYMOVE
  %stuck = icmp eq ptr %moved, inttoptr (i64 -1 to ptr)
  br i1 %stuck, label %failed, label %keep
map:
  %fresh = call ptr @mmap(ptr null, i64 %length, i32 3, i32 34, i32 -1, i64 0) ; writable, private, anonymous
  %denied = icmp eq ptr %fresh, inttoptr (i64 -1 to ptr)
  br i1 %denied, label %failed, label %fill
fill:
  call i32 @madvise(ptr %fresh, i64 %length, i32 14) ; MADV_HUGEPAGE
  %held = sub i64 0, %size
  call ptr @memcpy(ptr %fresh, ptr %old, i64 %held)
  call void @PyMem_RawFree(ptr %old)
  br label %keep
keep:
  %new = phi ptr [%allocated, %reallocate], [%moved, %remap], [%fresh, %fill]
  %new_size = phi i64 [%negated, %reallocate], [%length, %remap], [%length, %fill]
  store ptr %new, ptr %slot
  store i64 %new_size, ptr %second
  ret ptr %new
failed:
  ret ptr null
}
