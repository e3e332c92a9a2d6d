mod data;
mod marked;
mod recorded;
mod robustness;
