use crate::boundary::{FdStatus, bad_argument, guard, owned, require, text};
use fairdraw_spec::{Error, ErrorKind, Spec};
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::Arc;

/// A loaded spec, which any number of randomizers and spawners can share.
pub struct FdSpec {
    pub(crate) spec: Arc<Spec>,
    items: Vec<CString>,
}

impl FdSpec {
    fn boxed(spec: Spec) -> Result<*mut Self, Error> {
        let mut items = Vec::new();
        for item in spec.names().items() {
            let problem = "an item's name holds a NUL, which C cannot carry";
            let name = CString::new(item.as_str());
            items.push(name.map_err(|_| Error::new(problem).of_kind(ErrorKind::Spec))?);
        }
        Ok(Box::into_raw(Box::new(Self { spec: spec.into(), items })))
    }
}

/// Loads TOML, JSON, a preset by its name, dice such as "2d6+1", or a chance such as "5%".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_spec_parse(
    source: *const c_char,
    out: Option<&mut MaybeUninit<*mut FdSpec>>,
) -> FdStatus {
    guard(|| {
        require!(out);
        out.write(FdSpec::boxed(Spec::parse(unsafe { text(source, "source") }?)?)?);
        Ok(())
    })
}

/// Loads a TOML or JSON file or a sheet, with the files that it includes.
#[cfg(not(target_os = "unknown"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_spec_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<*mut FdSpec>>,
) -> FdStatus {
    guard(|| {
        require!(out);
        out.write(FdSpec::boxed(
            Spec::load(unsafe { text(path, "path") }?).map_err(Error::settled_by_including)?,
        )?);
        Ok(())
    })
}

/// The paths of the files that it included, one line each. Free them with `fd_string_free`.
#[cfg(not(target_os = "unknown"))]
#[unsafe(no_mangle)]
pub extern "C" fn fd_spec_included(
    spec: Option<&FdSpec>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(spec, out);
        out.write(owned(spec.spec.included_files().map(|path| format!("{path}\n")).collect()));
        Ok(())
    })
}

/// Its TOML or JSON, in one piece. Free it with `fd_string_free`.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spec_text(
    spec: Option<&FdSpec>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(spec, out);
        out.write(owned(spec.spec.whole_text()));
        Ok(())
    })
}

/// The catalog's label for an item or a table, or else its name. Free it with `fd_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_spec_label(
    spec: Option<&FdSpec>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(spec, out);
        out.write(owned(spec.spec.label(unsafe { text(name, "name") }?)?.into()));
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
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> FdStatus {
    guard(|| {
        require!(spec, out);
        out.write(
            spec.items
                .get(item as usize)
                .ok_or_else(|| bad_argument("item", "is past the last item"))?
                .as_ptr(),
        );
        Ok(())
    })
}
