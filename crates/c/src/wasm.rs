//! What JavaScript needs beyond the C functions: memory to pass arguments in.

/// Aligned for any argument.
#[unsafe(no_mangle)]
pub extern "C" fn fd_alloc(words: usize) -> *mut u64 {
    Box::into_raw(vec![0u64; words].into_boxed_slice()).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_dealloc(pointer: *mut u64, words: usize) {
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(pointer, words)) });
}
