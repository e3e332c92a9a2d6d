mod data;
mod marked;
