//! The stores' money reports for a history.
//!
//! They tell what really happened, so they differ from the books wherever a notification was lost for good.

mod apple;
mod google;
mod movement;
mod period;
mod plant;

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use self::google::Layout;
use self::movement::{Group, Movement};
pub use self::period::Period;
pub use self::plant::{Discrepancy, Planted};
use crate::history::History;
use crate::{APP, Store};

pub struct Reports {
    /// Named in Google's reports.
    pub package_name: String,
    history: History,
    movements: Vec<Movement>,
    /// The groups in which a discrepancy was planted.
    touched: Vec<Group>,
}

impl Reports {
    pub fn new(history: &History) -> Self {
        let mut movements = Vec::from_iter(history.lives().flat_map(|life| Movement::all_of(&life)));
        movements.retain(|movement| movement.at >= history.start());
        movements.sort_by_key(|movement| movement.at);
        Self { package_name: APP.to_owned(), history: history.clone(), movements, touched: Vec::new() }
    }

    /// Apple's fiscal months or Google's calendar months, from the one in which the history starts to the last
    /// that is over.
    pub fn periods(&self, store: Store) -> Vec<Period> {
        let first = Period::containing(store, self.history.start());
        let periods = std::iter::successors(Some(first), |period| Some(Period::containing(store, period.end)));
        periods.take_while(|period| period.end <= self.history.end).collect()
    }

    /// One FINANCIAL file for each region that had sales.
    pub fn write_financial(&self, period: Period, folder: &Path) -> Result<Vec<PathBuf>> {
        let write = |(region, movements): (apple::Region, Vec<&Movement>)| {
            let name = format!("financial_{}_{}.txt", period.name(), region.code);
            write_file(folder, &name, b'\t', |rows| apple::financial(rows, period, &movements))
        };
        apple::by_region(self.within(period)).into_iter().map(write).collect()
    }

    pub fn write_finance_detail(&self, period: Period, folder: &Path) -> Result<PathBuf> {
        let name = format!("finance_detail_{}.txt", period.name());
        write_file(folder, &name, b'\t', |rows| apple::finance_detail(rows, period, self.within(period)))
    }

    /// Pays into a US dollar account, with a tenth withheld in Japan.
    pub fn write_payment_summary(&self, period: Period, folder: &Path) -> Result<PathBuf> {
        let name = format!("payment_summary_{}.csv", period.name());
        write_file(folder, &name, b',', |rows| apple::payment_summary(rows, period, self.within(period)))
    }

    /// Google's earnings, for a merchant who is paid in US dollars.
    pub fn write_earnings(&self, period: Period, layout: Layout, folder: &Path) -> Result<PathBuf> {
        let name = format!("PlayApps_{}_{}.csv", period.name().replace('-', ""), layout.columns());
        write_file(folder, &name, b',', |rows| google::earnings(rows, layout, &self.package_name, self.within(period)))
    }

    fn within(&self, period: Period) -> impl Iterator<Item = &Movement> {
        self.movements.iter().filter(move |movement| movement.is_in(period))
    }
}

type Rows = csv::Writer<BufWriter<File>>;

fn write_file(
    folder: &Path,
    name: &str,
    separator: u8,
    fill: impl FnOnce(&mut Rows) -> csv::Result<()>,
) -> Result<PathBuf> {
    let path = folder.join(name);
    let write = || -> Result<()> {
        let file = BufWriter::new(File::create(&path)?);
        let mut rows = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(file);
        fill(&mut rows)?;
        Ok(rows.flush()?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
