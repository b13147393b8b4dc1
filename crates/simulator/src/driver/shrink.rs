//! Cuts a failing cohort down to one customer, and that customer's life to the steps that matter.

use anyhow::Result;

use super::{Difference, Driver, Outcome, Stage};
use crate::history::History;
use crate::history::life::Life;
use crate::ids::fresh_number;
use crate::model::Script;

struct Trials<'a, H> {
    driver: Driver<'a>,
    history: History,
    hook: &'a H,
    /// The story and the differences of the last trial that failed, if it had one customer.
    story: Option<String>,
}

impl Driver<'_> {
    pub(super) async fn shrink(
        &self,
        history: &History,
        mut lives: Vec<Life>,
        differences: &[Difference],
        hook: &impl AsyncFn(Stage) -> Result<()>,
    ) -> Option<String> {
        let driver = Driver { client: self.client.clone(), payouts: false, ..*self };
        let mut trials = Trials { driver, history: History { api_failures: 0, ..history.clone() }, hook, story: None };
        let named =
            lives.iter().filter(|life| differences.iter().any(|difference| difference.customer == Some(life.index)));
        if let Some(shortest) = named.min_by_key(|life| life.steps.len()).cloned() {
            lives = vec![shortest];
        }
        while lives.len() > 1 {
            let second_half = lives.split_off(lives.len() / 2);
            if !trials.fails(&lives).await {
                lives = second_half;
            }
        }
        let mut life = lives.pop()?;
        if !trials.fails(std::slice::from_ref(&life)).await {
            let is_named = differences.iter().any(|difference| difference.customer.is_some());
            let whole = Script::new(history, life).story(history);
            return is_named.then(|| format!("{whole}\nThis was not seen to fail when run alone and without faults."));
        }
        let mut size = life.steps.len();
        while size > 1 {
            size = size.div_ceil(2);
            for start in (0..life.steps.len()).step_by(size).rev() {
                let mut shorter = life.clone();
                shorter.steps.drain(start..life.steps.len().min(start + size));
                if !shorter.steps.is_empty() && trials.fails(std::slice::from_ref(&shorter)).await {
                    life = shorter;
                }
            }
        }
        trials.story
    }
}

impl<H: AsyncFn(Stage) -> Result<()>> Trials<'_, H> {
    /// Runs `lives` again under new ids. A trial that cannot be run proves nothing, and ends the search.
    async fn fails(&mut self, lives: &[Life]) -> bool {
        let Some(runs_left) = self.driver.shrink_runs.checked_sub(1) else { return false };
        self.driver.shrink_runs = runs_left;
        self.history.edition = fresh_number();
        let renumbered = |life: &Life| Life { number: self.history.first_number(life.index), ..life.clone() };
        let lives = Vec::from_iter(lives.iter().map(renumbered));
        let without_faults = async |stage| match stage {
            Stage::Load { .. } => Ok(()),
            Stage::Backfill { .. } | Stage::ReviseCatalog => (self.hook)(stage).await,
        };
        let mut outcome = Outcome::default();
        self.driver.forget();
        if self.driver.run_cohort(&self.history, lives.clone(), &without_faults, &mut outcome).await.is_err() {
            self.driver.shrink_runs = 0;
            return false;
        }
        if let ([life], [_, ..]) = (lives.as_slice(), outcome.differences.as_slice()) {
            let story = Script::new(&self.history, life.clone()).story(&self.history);
            let findings = String::from_iter(outcome.differences.iter().map(|found| format!("\n  {}", found.text)));
            self.story = Some(format!("{story}\nThen:{findings}"));
        }
        !outcome.differences.is_empty()
    }
}
