//! Folds one event: takes it into the stream's state, then rebooks the charges that it touched.

use uuid::Uuid;

use super::charge::{self, Booking, Charge};
use super::{FoldError, Stream, difference, heirs, lasting, standing};
use crate::catalog::History;
use crate::entry::{Account, Amounts, Draft, Entry, EntryKind, Label};
use crate::event::{Bequest, Claim, Content, Draws, Event, Logged, Payout, PostedReport};
use crate::fact::{ChargeKind, Fact, Snapshot, Status, TokenKind, Unhandled};
use crate::record::{Acknowledgement, Change, Effect, Forward, Forwarding, Output, Profile, Record};
use crate::{Environment, Text, Time};

pub struct Step<'a> {
    id: Uuid,
    stream: &'a mut Stream,
    event: &'a Logged,
    history: &'a History,
    output: &'a mut Output,
    draft: Draft,
    /// The keys of the charges that the event has changed, each with its booking before that.
    touched: Vec<(Text, Option<Booking>)>,
}

type Done = Result<(), FoldError>;

impl<'a> Step<'a> {
    pub fn new(
        id: Uuid,
        stream: &'a mut Stream,
        event: &'a Logged,
        history: &'a History,
        output: &'a mut Output,
    ) -> Self {
        Self { id, stream, event, history, output, draft: Draft::default(), touched: Vec::new() }
    }

    pub fn run(mut self) -> Result<Vec<Entry>, FoldError> {
        let shared = self.stream.shared.clone();
        let ends_at = self.stream.ends_at();
        let had_predecessor = self.stream.predecessor.is_some();
        let had_status = self.stream.status.is_some();
        match &self.event.content {
            Content::Facts(facts) => facts.iter().try_for_each(|fact| self.take_fact(fact))?,
            Content::Own(event) => self.take_event(event)?,
        }
        let learnt_environment = shared.was_seen_without_environment && self.stream.status.is_some() != had_status;
        if self.stream.shared != shared || learnt_environment {
            self.stream.reach(Time::EPOCH)?;
        }
        if self.stream.ends_at() != ends_at {
            self.stream.reach(ends_at.min(self.stream.ends_at()))?;
        }
        self.derive_standings()?;
        for (key, before) in std::mem::take(&mut self.touched) {
            let charge = self.stream.charges.iter_mut().rfind(|charge| charge.key == key).expect("charges stay");
            let after = charge.book(self.stream.purchase.as_ref(), self.history)?;
            difference::give_out(
                charge,
                before,
                after,
                self.history,
                self.event.recorded_at,
                &mut self.draft,
                self.output,
            )?;
        }
        if !had_predecessor {
            self.output.effects.extend(self.stream.look_for_owner());
        }
        self.output.effects.extend(self.stream.tell_heirs(self.id, self.event.n));
        self.output.effects.extend(self.stream.tell_of_upgrades());
        self.acknowledge();

        let entries = self.draft.netted();
        let earnings = entries.iter().filter(|entry| entry.amounts.get(Account::CreatorPayables) != 0);
        let changes = earnings.map(|Entry { label, .. }| Change::Earnings(label.environment, label.creator.clone()));
        self.output.effects.extend(changes.map(Effect::Announce));
        self.output.effects.extend(entries.iter().filter_map(Effect::owed));
        Ok(entries)
    }

    /// The charge at `index`, ready to be changed.
    fn touch(&mut self, index: usize) -> Result<&mut Charge, FoldError> {
        let charge = &mut self.stream.charges[index];
        if !self.touched.iter().any(|(key, _)| *key == charge.key) {
            let before = charge.book(self.stream.purchase.as_ref(), self.history)?;
            self.touched.push((charge.key.clone(), Some(before)));
        }
        Ok(charge)
    }

    fn find(&self, key: &Text) -> Option<usize> {
        self.stream.charges.iter().rposition(|charge| charge.key == *key || charge.other_keys.contains(key))
    }

    /// The charge that a command relied on.
    fn touch_named(&mut self, key: &Text) -> Result<&mut Charge, FoldError> {
        match self.find(key) {
            Some(index) => self.touch(index),
            None => self.stream.reach(Time::EPOCH).and(Err(FoldError::UnknownLot)),
        }
    }

    fn add(&mut self, charge: Charge) {
        self.touched.push((charge.key.clone(), None));
        self.stream.charges.push(charge);
    }

    fn derive_standings(&mut self) -> Done {
        let stream = &mut *self.stream;
        stream.charges.sort_by(|a, b| (a.snapshot.purchased_at, &a.key).cmp(&(b.snapshot.purchased_at, &b.key)));
        let standings = standing::derive(stream);
        for (index, standing) in standings.into_iter().enumerate() {
            if self.stream.charges[index].standing != standing {
                self.output.effects.extend(heirs::tell_of_upgrade(&self.stream.charges[index], &standing));
                let epoch = self.event.epoch;
                let charge = self.touch(index)?;
                (charge.standing, charge.epoch) = (standing, epoch);
            }
        }
        Ok(())
    }

    fn take_fact(&mut self, fact: &Fact) -> Done {
        let stream = &mut *self.stream;
        match fact {
            Fact::Purchase(purchase) => drop(stream.purchase.get_or_insert_with(|| purchase.clone())),
            Fact::Sandbox => stream.shared.environment = Environment::Sandbox,
            Fact::EnvironmentUnknown => stream.shared.was_seen_without_environment = true,
            Fact::BelongsTo(to) => self.forward(*to, Forwarding::Event(self.event.n)),
            Fact::Charge(snapshot) => self.take_charge(snapshot)?,
            Fact::Void(void) => {
                if !stream.charges.iter().any(|known| known.snapshot.id == void.charge) {
                    stream.reach(Time::EPOCH)?;
                }
                stream.voids.push(void.clone());
                stream.voids.sort();
                stream.voids.dedup();
            }
            Fact::Changed(lookup) => {
                let environment = stream.shared.environment;
                let look_up = |purchase| Effect::LookUp { purchase, environment, lookup: lookup.clone() };
                self.output.effects.extend(stream.purchase.clone().map(look_up));
            }
            Fact::Status(status) => {
                let known = stream.status.take().unwrap_or_else(|| status.clone());
                let acknowledged = known.acknowledged || status.acknowledged;
                let consumed = known.consumed || status.consumed;
                stream.status = Some(Status { acknowledged, consumed, ..known.max(status.clone()) });
            }
            Fact::Follows { predecessor, at, replaces, owner } => {
                if owner.is_some() {
                    self.inherit(0, Bequest { owner: owner.clone(), ..Bequest::default() });
                }
                if let Some(predecessor) = predecessor {
                    self.output.effects.extend(self.stream.follow(self.id, predecessor, *at, *replaces));
                }
            }
            Fact::RefundRequested(request) => {
                self.output.records.push(Record::RefundRequest { request: request.clone(), answer: None });
                self.output.effects.push(Effect::Announce(Change::RefundRequested(request.clone().into())));
            }
            Fact::Unhandled(what) => self.hand_on(what),
        }
        Ok(())
    }

    /// The app hears of every notification that is not acted on, and a person of whatever cannot be read.
    fn hand_on(&mut self, what: &Unhandled) {
        let Logged { n, recorded_at, .. } = *self.event;
        if what.is_unreadable {
            self.output.records.push(Record::Unreadable { n, recorded_at, what: what.clone() });
        }
        if !what.delivery_id.is_empty() {
            self.output.effects.push(Effect::Announce(Change::Notified { stream: self.id, n, what: what.clone() }));
        }
    }

    fn forward(&mut self, to: Uuid, what: Forwarding) {
        self.output.effects.push(Effect::Forward(Forward { from: self.id, to, what }));
    }

    fn take_charge(&mut self, snapshot: &Snapshot) -> Done {
        // A restore can give a period another transaction id, but not another id of its own.
        let period = Some(&snapshot.id).filter(|_| snapshot.kind == ChargeKind::Period);
        for name in snapshot.references.iter().chain(period) {
            let known = self.stream.charges.iter().rfind(|charge| charge.snapshot.is_named(name));
            if let Some(to) = self.stream.ceded_to(name) {
                self.forward(to, Forwarding::Charge(name.clone()));
            } else if known.is_none()
                && let Some(purchase) = &self.stream.purchase
            {
                self.output.effects.push(Effect::Sold { store: purchase.store, reference: name.clone() });
            }
        }
        // A payload that does not say its type looks like a consumable's.
        let is_lasting = self.stream.lasting.iter().any(|seen| seen.references == snapshot.references);
        if snapshot.kind == ChargeKind::Lasting || is_lasting {
            return self.take_lasting(snapshot);
        }
        let key = charge::key(snapshot);
        if self.find(&key).is_none()
            && let Some(same) = self.stream.charges.iter_mut().rfind(|charge| charge.snapshot.is_same_payment(snapshot))
        {
            same.other_keys.push(key);
        }
        self.take_snapshot(snapshot, Snapshot::merge)
    }

    fn take_snapshot(&mut self, snapshot: &Snapshot, combine: fn(&mut Snapshot, &Snapshot)) -> Done {
        let epoch = self.event.epoch;
        let began = |snapshot: &Snapshot| snapshot.access_from().min(snapshot.paid_until().unwrap_or(Time::NEVER));
        match self.find(&charge::key(snapshot)) {
            Some(index) => {
                let charge = self.touch(index)?;
                combine(&mut charge.snapshot, snapshot);
                (charge.epoch, charge.withdrawn) = (epoch, false);
                self.stream.reach(began(&self.stream.charges[index].snapshot))
            }
            None => {
                self.add(Charge::new(snapshot.clone(), epoch, self.event.recorded_at));
                self.stream.reach(began(snapshot))
            }
        }
    }

    fn take_lasting(&mut self, snapshot: &Snapshot) -> Done {
        lasting::record(&mut self.stream.lasting, snapshot);
        let is_mistaken = |known: &Snapshot| known.kind == ChargeKind::OneTime && known.is_same_payment(snapshot);
        if let Some(index) = self.stream.charges.iter().position(|charge| is_mistaken(&charge.snapshot)) {
            let mistaken = &mut self.touch(index)?.snapshot;
            mistaken.kind = ChargeKind::Lasting;
            let mistaken = mistaken.clone();
            lasting::record(&mut self.stream.lasting, &mistaken);
        }
        for index in 0..self.stream.charges.len() {
            if self.stream.charges[index].snapshot.kind == ChargeKind::Lasting {
                self.touch(index)?.withdrawn = true;
            }
        }
        let charges = lasting::charges(&self.stream.lasting);
        charges.iter().try_for_each(|charge| self.take_snapshot(charge, Snapshot::clone_from))
    }

    fn inherit(&mut self, revision: i32, bequest: Bequest) {
        let inherited = &mut self.stream.shared.inherited;
        *inherited = inherited.take().max(Some((revision, bequest)));
    }

    fn take_event(&mut self, event: &Event) -> Done {
        let (stream, now) = (&mut *self.stream, self.event.recorded_at);
        match event {
            Event::CatalogApplied(_)
            | Event::MonthsClosed { .. }
            | Event::Sealed(_)
            | Event::LossAccepted { .. }
            | Event::Skipped { .. } => {}
            Event::Preserved { .. } => return Err(FoldError::NeedsHistory),
            Event::Reviewed {} => {
                stream.reach(Time::EPOCH)?;
                for index in 0..stream.charges.len() {
                    self.touch(index)?.epoch = self.event.epoch;
                }
            }
            Event::Succeeded { heir, at, replaced } => {
                stream.add_heir(*heir, *at, false)?;
                stream.replaced_at = stream.replaced_at.into_iter().chain(replaced.then_some(*at)).min();
            }
            Event::Inherited { bequest, revision } => self.inherit(*revision, bequest.clone()),
            Event::Acknowledged {} => {
                // It was consumed too, if that was due.
                stream.status =
                    stream.status.take().map(|status| Status { acknowledged: true, consumed: true, ..status });
            }
            Event::CreatorNamed { creator } => {
                stream.shared.claimed_creator.get_or_insert_with(|| creator.clone());
            }
            Event::Claimed(claim) => self.take_claim(claim)?,
            Event::Fulfilled { reference, fulfilled } => stream.shared.fulfilled.push((reference.clone(), *fulfilled)),
            Event::Ceded { reference, to } => self.cede(reference, *to)?,
            Event::Twinned { twin, at } => stream.add_heir(*twin, *at, true)?,
            Event::UpgradedElsewhere { at } => stream.shared.upgrades_elsewhere.push(*at),
            Event::Upgraded { reference, at } => {
                stream.reach(Time::EPOCH)?;
                for index in 0..self.stream.charges.len() {
                    if self.stream.charges[index].snapshot.is_named(reference) {
                        let upgraded_at = &mut self.touch(index)?.snapshot.upgraded_at;
                        *upgraded_at = Some(upgraded_at.map_or(*at, |known| known.min(*at)));
                    }
                }
            }
            Event::Confirmed { reference } => stream.shared.confirmed.push(reference.clone()),
            Event::MovedToSandbox { .. } => stream.shared.environment = Environment::Sandbox,
            Event::Granted(grant) => {
                stream.shared.environment = grant.environment;
                self.add(Charge::granted(grant, now));
            }
            Event::Drawn(draws) => self.take_draws(draws, 1)?,
            Event::Returned(draws) => self.take_draws(draws, -1)?,
            Event::Repaid { settlement, charge, wallet, customer, coins, promotional } => {
                let charge = self.touch_named(charge)?;
                charge.pinned.get_or_insert_with(|| customer.clone());
                charge.usage_of(wallet).repay(*settlement, now, *coins, *promotional);
            }
            Event::Lapsed { charge, wallet } => self.touch_named(charge)?.usage_of(wallet).lapsed = true,
            Event::Aliased { customer, alias_of } => self.profile(customer, |it| it.alias_of = Some(alias_of.clone())),
            Event::ConsentRecorded { customer, share_consumption } => {
                self.profile(customer, |it| it.consent = Some((now, *share_consumption)));
            }
            Event::TesterMarked { customer, tester } => self.profile(customer, |it| it.tester = Some((now, *tester))),
            Event::PayoutsRun { through, payouts, .. } => {
                self.output.records.push(Record::PayoutRun { at: now, through: *through });
                payouts.iter().for_each(|payout| self.pay(payout, None));
            }
            Event::PayoutFailed { payout, reason, .. } => self.pay(payout, Some((now, reason.clone()))),
            Event::RefundRequestAnswered { request, answer } => {
                self.output
                    .records
                    .push(Record::RefundRequest { request: request.clone(), answer: Some((now, *answer)) });
            }
            Event::Posted { entries, .. } => self.draft.add(entries.iter().cloned()),
            Event::ReportPosted(report) => self.await_sales(report),
            Event::Dismissed(dismissal) => self.output.records.push(Record::Dismissal(dismissal.clone())),
        }
        Ok(())
    }

    fn cede(&mut self, reference: &Text, to: Uuid) -> Done {
        self.stream.reach(Time::EPOCH)?;
        self.stream.shared.ceded.push((reference.clone(), to));
        self.forward(to, Forwarding::Charge(reference.clone()));
        let ceded = self.stream.charges.iter().find(|charge| charge.snapshot.is_named(reference));
        let Some(at) = ceded.map(|charge| charge.snapshot.purchased_at) else { return Ok(()) };
        let key = crate::id::derive(&["twinned", &self.id.to_string(), &to.to_string(), &at.to_string()]);
        let event = Event::Twinned { twin: self.id, at }.into();
        self.output.effects.push(Effect::Relay { stream: to, key, event });
        self.stream.add_heir(to, at, true)
    }

    fn await_sales(&mut self, report: &PostedReport) {
        let PostedReport { store, first, last, .. } = *report;
        let any_sale = vec![Text::default()];
        for reference in report.awaited.clone().unwrap_or(any_sale) {
            self.output.records.push(Record::AwaitedSale { reference, store, first, last });
        }
    }

    fn take_claim(&mut self, claim: &Claim) -> Done {
        let (shared, now) = (&mut self.stream.shared, self.event.recorded_at);
        shared.claimant.get_or_insert_with(|| claim.customer.clone());
        shared.claimed_creator = shared.claimed_creator.take().or_else(|| claim.creator.clone());
        if claim.transfer {
            shared.transfers.push((now, claim.customer.clone()));
        }
        // A transfer leaves granted coins where they are, even those of a renewal that is dated ahead.
        let granted_ahead =
            self.stream.charges.iter().filter(|charge| claim.transfer && charge.snapshot.purchased_at > now);
        let granted_ahead: Vec<Text> = granted_ahead.map(|charge| charge.key.clone()).collect();
        for key in claim.charges.iter().chain(&granted_ahead) {
            let charge = self.touch_named(key)?;
            charge.pinned = Some(charge.holder().unwrap_or(&claim.customer).clone());
            charge.named_creator = charge.named_creator.take().or_else(|| claim.creator.clone());
        }
        Ok(())
    }

    fn take_draws(&mut self, draws: &Draws, sign: i64) -> Done {
        let now = self.event.recorded_at;
        for draw in &draws.draws {
            let charge = self.touch_named(&draw.charge)?;
            charge.pinned.get_or_insert_with(|| draw.customer.clone());
            charge.usage_of(&draws.wallet).draw(draws.id, now, draw.part, sign * draw.coins, &draws.purpose)?;
        }
        Ok(())
    }

    fn profile(&mut self, customer: &Text, change: impl FnOnce(&mut Profile)) {
        self.stream.profile.id = customer.clone();
        change(&mut self.stream.profile);
        self.output.records.push(Record::Customer(self.stream.profile.clone()));
    }

    fn pay(&mut self, payout: &Payout, failure: Option<(Time, Text)>) {
        let (kind, amount) = match failure {
            None => (EntryKind::Payout, payout.amount),
            Some(_) => (EntryKind::PayoutFailure, -payout.amount),
        };
        let label = Label {
            creator: payout.creator.clone(),
            payable_at: Some(Time::EPOCH),
            cause: Some(payout.id),
            ..Label::new(kind, self.event.recorded_at, Environment::Production, payout.currency.clone())
        };
        self.draft.post(label, Amounts::transfer(Account::CreatorPayables, Account::Bank, amount));
        self.output.records.push(Record::Payout { payout: payout.clone(), failure });
    }

    fn acknowledge(&mut self) {
        let due = self.acknowledgement_due();
        if due != self.stream.acknowledgement {
            self.output.effects.extend(due.clone().map(Effect::Acknowledge));
            self.stream.acknowledgement = due;
        }
    }

    fn acknowledgement_due(&self) -> Option<Acknowledgement> {
        let stream = &*self.stream;
        let status = stream.status.as_ref().filter(|status| status.observed_at < status.ends_at)?;
        let purchase = stream.purchase.as_ref()?;
        let last = stream.charges.last()?;
        let mut consume = status.kind == TokenKind::OneTime;
        for charge in stream.charges.iter().filter(|charge| charge.snapshot.id == last.snapshot.id) {
            let terms = charge.terms(Some(purchase), self.history)?;
            if charge.is_before_opening(&terms) || charge.holder().is_none() || charge.standing.voided_at.is_some() {
                return None;
            }
            consume &= terms.product?.is_consumable();
        }
        let is_done = if consume { status.consumed } else { status.acknowledged };
        if is_done {
            return None;
        }
        Some(Acknowledgement {
            purchase: purchase.clone(),
            environment: stream.environment(),
            kind: status.kind,
            product: last.snapshot.product().clone(),
            consume,
        })
    }
}
