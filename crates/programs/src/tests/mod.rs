mod data;
mod marked;
mod robustness;
