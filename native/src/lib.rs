//! boxcars' network frames as flat columns. What the columns mean is Python's business.

mod columns;

use std::panic::{self, UnwindSafe};

use boxcars::{ParserBuilder, Replay};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use columns::Columns;

/// Kept equal to the version pinned in Cargo.toml by a test.
const BOXCARS_VERSION: &str = "0.13.0";

fn parse(data: &[u8]) -> Result<Replay, String> {
    ParserBuilder::new(data)
        .never_check_crc()
        .must_parse_network_data()
        .parse()
        .map_err(|error| error.to_string())
}

/// Runs `work` without the GIL. An error and a panic both become a ValueError.
fn guarded<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, String> + Send + UnwindSafe,
) -> PyResult<T> {
    py.detach(|| panic::catch_unwind(work))
        .unwrap_or_else(|payload| {
            let literal = payload.downcast_ref::<&str>().copied();
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let cause = literal.or(formatted).unwrap_or("no message");
            Err(format!("the decoder panicked: {cause}"))
        })
        .map_err(PyValueError::new_err)
}

/// Spawns, deletions and the updates of the `wanted` attributes, as little-endian buffers.
#[pyfunction]
fn decode<'py>(py: Python<'py>, data: &[u8], wanted: Vec<String>) -> PyResult<Bound<'py, PyDict>> {
    let columns = guarded(py, || Ok(Columns::new(parse(data)?, &wanted)))?;
    let tables = PyDict::new(py);
    for (name, table) in wanted.iter().zip(columns.tables) {
        if !table.keys.is_empty() {
            let keys = PyBytes::new(py, &table.keys);
            let values = PyBytes::new(py, &table.values);
            tables.set_item(name, (keys, values, table.real, table.texts))?;
        }
    }
    let result = PyDict::new(py);
    result.set_item("objects", columns.objects)?;
    result.set_item("names", columns.names)?;
    result.set_item("frames", PyBytes::new(py, &columns.frames))?;
    result.set_item("spawns", PyBytes::new(py, &columns.spawns))?;
    result.set_item("deletions", PyBytes::new(py, &columns.deletions))?;
    result.set_item("tables", tables)?;
    Ok(result)
}

/// boxcars' whole output as JSON.
#[pyfunction]
fn to_json<'py>(py: Python<'py>, data: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    let json = guarded(py, || {
        serde_json::to_vec(&parse(data)?).map_err(|error| error.to_string())
    })?;
    Ok(PyBytes::new(py, &json))
}

/// The checksum of a block of the file.
#[pyfunction]
fn crc(block: &[u8]) -> u32 {
    boxcars::crc::calc_crc(block)
}

/// A bare decode that keeps nothing: the baseline of the benchmarks.
#[pyfunction]
fn count_frames(py: Python<'_>, data: &[u8]) -> PyResult<usize> {
    guarded(py, || {
        Ok(parse(data)?.network_frames.map_or(0, |n| n.frames.len()))
    })
}

/// Lets a test see what a panic turns into, since no known file causes one.
#[pyfunction]
fn provoke_panic(py: Python<'_>, message: &str) -> PyResult<()> {
    guarded(py, || panic!("{message}"))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // The message travels in the exception; the default hook would also print it.
    panic::set_hook(Box::new(|_| {}));
    module.add("BOXCARS_VERSION", BOXCARS_VERSION)?;
    module.add_function(wrap_pyfunction!(decode, module)?)?;
    module.add_function(wrap_pyfunction!(to_json, module)?)?;
    module.add_function(wrap_pyfunction!(crc, module)?)?;
    module.add_function(wrap_pyfunction!(count_frames, module)?)?;
    module.add_function(wrap_pyfunction!(provoke_panic, module)?)
}
