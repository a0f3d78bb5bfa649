; The few functions that every kernel shares. A kernel starts with the GIL held, lets go of it at its
; first look at the limits, and has it again when it returns. %thread holds the saved thread state, or null.
; The word after it counts down the polls that are still to be passed over.

declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)
declare ptr @PyErr_Occurred()
declare ptr @PyObject_CallObject(ptr, ptr)
declare ptr @PyObject_CallFunctionObjArgs(ptr, ...)
declare i64 @PyLong_AsLongLong(ptr)
declare i32 @PyTuple_SetItem(ptr, i64, ptr)
declare i32 @PyList_SetItem(ptr, i64, ptr)
declare void @Py_DecRef(ptr)

; Polls are passed over from now on, since one would let go of the GIL again.
define internal void @take_gil(ptr %thread) noinline {
  %passes = getelementptr i64, ptr %thread, i64 1
  store i64 9223372036854775807, ptr %passes
  %saved = load ptr, ptr %thread
  %held = icmp eq ptr %saved, null
  br i1 %held, label %done, label %take
take:
  call void @PyEval_RestoreThread(ptr %saved)
  store ptr null, ptr %thread
  br label %done
done:
  ret void
}

; Calls function(*arguments) for an int, giving up the reference to the arguments, then lets go of the GIL.
; On an exception the GIL stays held, which is how the caller can tell.
define internal i64 @call_python(ptr %thread, ptr %function, ptr %arguments) noinline {
  %pending = call ptr @PyErr_Occurred()
  %clear = icmp eq ptr %pending, null
  br i1 %clear, label %call, label %abandon
abandon:
  call void @Py_DecRef(ptr %arguments)
  ret i64 0
call:
  %result = call ptr @PyObject_CallObject(ptr %function, ptr %arguments)
  call void @Py_DecRef(ptr %arguments)
  %raised = icmp eq ptr %result, null
  br i1 %raised, label %failed, label %read
read:
  %number = call i64 @PyLong_AsLongLong(ptr %result)
  call void @Py_DecRef(ptr %result)
  %error = call ptr @PyErr_Occurred()
  %fine = icmp eq ptr %error, null
  br i1 %fine, label %release, label %failed
release:
  %saved = call ptr @PyEval_SaveThread()
  store ptr %saved, ptr %thread
  %passes = getelementptr i64, ptr %thread, i64 1
  store i64 0, ptr %passes
  ret i64 %number
failed:
  ret i64 0
}

; A loop has found its flag up: calls look(), and gives false on an exception. The flag is up from the start,
; because no timer can run until the kernel has let go of the GIL. A short call ends before its passes do.
define internal i1 @poll(ptr %thread, ptr %look) noinline cold {
  %passes = getelementptr i64, ptr %thread, i64 1
  %left = load i64, ptr %passes
  %fewer = sub i64 %left, 1
  store i64 %fewer, ptr %passes
  %early = icmp sgt i64 %left, 0
  br i1 %early, label %pass, label %call
pass:
  ret i1 true
call:
  call void @take_gil(ptr %thread)
  call i64 @call_python(ptr %thread, ptr %look, ptr null)
  %saved = load ptr, ptr %thread
  %released = icmp ne ptr %saved, null
  ret i1 %released
}

; function(object), giving up the reference to the object; null if an exception is pending.
define internal ptr @convert(ptr %function, ptr %object) noinline {
  %pending = call ptr @PyErr_Occurred()
  %clear = icmp eq ptr %pending, null
  br i1 %clear, label %call, label %done
call:
  %made = call ptr (ptr, ...) @PyObject_CallFunctionObjArgs(ptr %function, ptr %object, ptr null)
  br label %done
done:
  %result = phi ptr [%made, %call], [null, %0]
  call void @Py_DecRef(ptr %object)
  ret ptr %result
}

; Moves an item into a new tuple or list, either of which may be null.
define internal void @put(ptr %container, i64 %index, ptr %item, i1 %is_list) noinline {
  %missing = icmp eq ptr %container, null
  br i1 %missing, label %drop, label %set
drop:
  call void @Py_DecRef(ptr %item)
  ret void
set:
  %setter = select i1 %is_list, ptr @PyList_SetItem, ptr @PyTuple_SetItem
  call i32 %setter(ptr %container, i64 %index, ptr %item)
  ret void
}

; Frees the kernel's blocks, and gives the result, or null if an exception is pending.
define internal ptr @finish(ptr %blocks, i64 %count, ptr %result) noinline {
start:
  br label %test
test:
  %i = phi i64 [0, %start], [%next, %free]
  %more = icmp slt i64 %i, %count
  br i1 %more, label %free, label %check
free:
  %slot = getelementptr [2 x i64], ptr %blocks, i64 %i
  call void @release(ptr %slot)
  %next = add i64 %i, 1
  br label %test
check:
  %pending = call ptr @PyErr_Occurred()
  %clear = icmp eq ptr %pending, null
  br i1 %clear, label %give, label %drop
give:
  ret ptr %result
drop:
  call void @Py_DecRef(ptr %result)
  ret ptr null
}
