use crate::boundary::{FdStatus, bad_argument, guard, require, text};
use fairdraw_spec::{Error, ErrorKind, Spec};
use std::ffi::{CString, c_char};
use std::sync::Arc;

/// A loaded spec, which any number of randomizers and spawners can share.
pub struct FdSpec {
    pub(crate) spec: Arc<Spec>,
    items: Vec<CString>,
}

/// Loads TOML, JSON, or a preset by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_spec_parse(
    source: *const c_char,
    out: Option<&mut *mut FdSpec>,
) -> FdStatus {
    guard(|| {
        require!(out);
        let spec = Spec::parse(unsafe { text(source, "source") }?)?;
        let mut items = Vec::new();
        for item in spec.names().items() {
            let problem = "an item's name holds a NUL, which C cannot carry";
            let name = CString::new(item.as_str());
            items.push(name.map_err(|_| Error::new(problem).of_kind(ErrorKind::Spec))?);
        }
        *out = Box::into_raw(Box::new(FdSpec { spec: spec.into(), items }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fd_spec_free(spec: Option<Box<FdSpec>>) {
    drop(spec);
}

/// The number of items; 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spec_item_count(spec: Option<&FdSpec>) -> usize {
    spec.map_or(0, |spec| spec.items.len())
}

/// An item's name, valid until the spec is freed.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spec_item(
    spec: Option<&FdSpec>,
    item: u32,
    out: Option<&mut *const c_char>,
) -> FdStatus {
    guard(|| {
        require!(spec, out);
        *out = spec
            .items
            .get(item as usize)
            .ok_or_else(|| bad_argument("item", "is past the last item"))?
            .as_ptr();
        Ok(())
    })
}
