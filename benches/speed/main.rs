//! `cargo bench --profile dist --bench speed [-- NAME…]`, where a name is `templates`, `yaml`,
//! `edits`, `editors` or `scaling`.
//!
//! docs/measurements.md says what each measures.

mod editors;
mod edits;
mod generated;
mod measure;
mod product;
mod scaling;
mod templates;
mod yaml;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Benchmark = fn() -> anyhow::Result<()>;

const BENCHMARKS: [(&str, Benchmark); 5] = [
    ("templates", templates::run),
    ("yaml", yaml::run),
    ("edits", edits::run),
    ("scaling", scaling::run),
    ("editors", editors::run),
];

fn main() -> anyhow::Result<()> {
    let names: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    if let [command, chart] = &names[..]
        && command == scaling::ONE_CHART
    {
        return scaling::one_chart(chart.as_ref());
    }
    for (name, run) in BENCHMARKS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            run()?;
        }
    }
    Ok(())
}
