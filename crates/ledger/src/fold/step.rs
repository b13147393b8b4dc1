//! Folds one event: takes it into the stream's state, then rebooks the charges that it touched.

use uuid::Uuid;

use super::charge::{self, Booking, Charge};
use super::{FoldError, Heir, Stream, difference, lasting, standing};
use crate::catalog::History;
use crate::entry::{Account, Amounts, Draft, Entry, EntryKind, Label};
use crate::event::{Bequest, Claim, Content, Draws, Event, Logged, Payout, PostedReport};
use crate::fact::{ChargeKind, Fact, Lookup, Snapshot, Status, TokenKind, Unhandled};
use crate::record::{Acknowledgement, Change, Effect, Output, Profile, Record};
use crate::{Environment, Text, Time, id};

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
        let (shared, ends_at, predecessor) =
            (self.stream.shared.clone(), self.stream.ends_at(), self.stream.predecessor.is_some());
        match &self.event.content {
            Content::Facts(facts) => facts.iter().try_for_each(|fact| self.take_fact(fact))?,
            Content::Own(event) => self.take_event(event)?,
        }
        if self.stream.shared != shared {
            self.stream.reach(Time::EPOCH)?;
        }
        if self.stream.ends_at() != ends_at {
            self.stream.reach(ends_at.min(self.stream.ends_at()))?;
        }
        self.derive_standings()?;
        for (key, before) in std::mem::take(&mut self.touched) {
            let charge = self.stream.charges.iter_mut().rfind(|charge| charge.key == key).expect("charges stay");
            let after = charge.book(self.stream.purchase.as_ref(), self.history)?;
            difference::give_out(charge, before, after, &mut self.draft, self.output)?;
        }
        if !predecessor {
            self.look_for_owner();
        }
        self.tell_heirs();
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
        self.stream.charges.iter().rposition(|charge| charge.key == *key)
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
        let carry = stream.dropped.as_ref().map(|(_, carry)| carry.clone()).unwrap_or_default();
        let standings = standing::derive(&stream.charges, &stream.shared, carry, &stream.voids, stream.ends_at());
        for (index, standing) in standings.into_iter().enumerate() {
            if self.stream.charges[index].standing != standing {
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
            Fact::Charge(snapshot) if snapshot.kind == ChargeKind::Lasting => self.take_lasting(snapshot)?,
            Fact::Charge(snapshot) => self.take_snapshot(snapshot, Snapshot::merge)?,
            Fact::Void { charge, at } => {
                if !stream.charges.iter().any(|known| known.snapshot.id == *charge) {
                    stream.reach(Time::EPOCH)?;
                }
                stream.voids.push((charge.clone(), *at));
                stream.voids.sort();
                stream.voids.dedup_by(|later, first| later.0 == first.0);
            }
            Fact::Changed(lookup) => {
                let environment = stream.shared.environment;
                let look_up = |purchase| Effect::LookUp { purchase, environment, lookup: lookup.clone() };
                self.output.effects.extend(stream.purchase.clone().map(look_up));
            }
            Fact::Status(status) => {
                let known = stream.status.unwrap_or(*status);
                let (acknowledged, consumed) =
                    (known.acknowledged || status.acknowledged, known.consumed || status.consumed);
                stream.status = Some(Status { acknowledged, consumed, ..known.max(*status) });
            }
            Fact::Follows { predecessor, at, replaces, owner } => {
                if owner.is_some() {
                    self.inherit(0, Bequest { owner: owner.clone(), ..Bequest::default() });
                }
                let Some(predecessor) = predecessor else { return Ok(()) };
                let stream = &mut *self.stream;
                if let (None, Some(purchase)) = (stream.predecessor.replace(predecessor.clone()), &stream.purchase) {
                    self.output.effects.push(Effect::Relay {
                        stream: id::google_stream(&purchase.app, predecessor),
                        key: id::derive(&["succeeded", &self.id.to_string()]),
                        event: Event::Succeeded { heir: self.id, at: *at, replaced: *replaces }.into(),
                    });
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
                stream.heirs.push(Heir { stream: *heir, at: *at, told: Bequest::default() });
                stream.replaced_at = stream.replaced_at.into_iter().chain(replaced.then_some(*at)).min();
            }
            Event::Inherited { bequest, revision } => self.inherit(*revision, bequest.clone()),
            Event::Acknowledged {} => {
                // It was consumed too, if that was due.
                stream.status = stream.status.map(|status| Status { acknowledged: true, consumed: true, ..status });
            }
            Event::CreatorNamed { creator } => {
                stream.shared.claimed_creator.get_or_insert_with(|| creator.clone());
            }
            Event::Claimed(claim) => self.take_claim(claim)?,
            Event::Fulfilled { reference, fulfilled } => stream.shared.fulfilled.push((reference.clone(), *fulfilled)),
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

    /// A purchase that names no owner may follow one that the log has never heard of, but the store has.
    fn look_for_owner(&mut self) {
        let Stream { purchase: Some(purchase), predecessor: Some(predecessor), charges, .. } = &*self.stream else {
            return;
        };
        if charges.iter().all(|charge| charge.standing.owner.is_none()) {
            let purchase = id::Purchase { id: predecessor.clone(), ..purchase.clone() };
            let lookup = Lookup { kind: TokenKind::Subscription, order: None, is_partial_refund: false };
            self.output.effects.push(Effect::LookUp { purchase, environment: self.stream.environment(), lookup });
        }
    }

    fn tell_heirs(&mut self) {
        let Stream { heirs, shared, charges, .. } = &mut *self.stream;
        let last = charges.last().map(|charge| &charge.standing);
        for heir in heirs {
            let owner = shared.transferee_before(heir.at).or(last.and_then(|last| last.owner.as_ref()));
            let creator = last.and_then(|last| last.creator.as_ref());
            let news = Bequest {
                owner: owner.or(shared.default_owner()).cloned(),
                creator: creator.or(shared.default_creator()).cloned(),
                transferred: shared.transferee_before(heir.at).is_some(),
            };
            if heir.told != news {
                heir.told = news.clone();
                let (names, revision) = ([self.id.to_string(), heir.stream.to_string()], self.event.n);
                self.output.effects.push(Effect::Relay {
                    stream: heir.stream,
                    key: id::derive(&["inherited", &names[0], &names[1], &revision.to_string()]),
                    event: Event::Inherited { bequest: news, revision }.into(),
                });
            }
        }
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
        let status = stream.status.filter(|status| status.observed_at < status.ends_at)?;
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
