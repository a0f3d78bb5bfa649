; Blocks of memory, from the C library. A slot is two words, of which the first is the block or null.

declare void @PyMem_RawFree(ptr)
declare ptr @PyMem_RawRealloc(ptr, i64)

define internal void @release(ptr %slot) {
  %block = load ptr, ptr %slot
  call void @PyMem_RawFree(ptr %block)
  ret void
}

; Gives null, and leaves the block as it is, if there is no memory.
define internal ptr @resize(ptr %slot, i64 %bytes, i1 %sparse) noinline {
  %old = load ptr, ptr %slot
  %new = call ptr @PyMem_RawRealloc(ptr %old, i64 %bytes)
  %failed = icmp eq ptr %new, null
  %kept = select i1 %failed, ptr %old, ptr %new
  store ptr %kept, ptr %slot
  ret ptr %new
}
