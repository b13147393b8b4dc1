//! One charge, and everything that should be booked for it.

use serde::{Deserialize, Serialize};
use smol_str::format_smolstr;

use super::FoldError;
use super::lot::{Basis, Granting, Usage};
use super::refund;
use super::sale::{Sale, Timeline};
use super::standing::Standing;
use crate::access::Pass;
use crate::catalog::{Exchange, History, RefundedGifts, Terms};
use crate::entry::{Account, Draft, EntryKind, Label};
use crate::event::{Given, Grant, GrantSource};
use crate::fact::{ChargeKind, Details, Rank, Snapshot, Stamped};
use crate::id::Purchase;
use crate::money::Ratio;
use crate::record::{ChargeRecord, Lot, Wait};
use crate::time::DAY_MS;
use crate::{Text, Time};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charge {
    pub key: Text,
    /// The keys that it would have had from payloads that lacked its usual id. Commands may name it by them.
    pub other_keys: Vec<Text>,
    /// The first transaction or order id seen. It labels the entries, so it never changes.
    pub reference: Text,
    pub snapshot: Snapshot,
    /// When the log first had it, by the database's clock.
    pub recorded_at: Time,
    pub standing: Standing,
    /// The charge knows the catalog versions up to this epoch.
    pub epoch: i32,
    /// Who keeps the coins, once a claim or a spend has relied on it.
    pub pinned: Option<Text>,
    pub named_creator: Option<Text>,
    /// It turned out to be a restore of another charge.
    pub withdrawn: bool,
    pub grant: Option<Box<Grant>>,
    pub usage: Vec<Usage>,
}

/// What should be booked for a charge, apart from the moves of its lots.
#[derive(Debug)]
pub struct Booking {
    pub draft: Draft,
    pub record: ChargeRecord,
    pub lots: Vec<Lot>,
    /// For each of the charge's wallets, the basis of its moves and how many there are.
    pub bases: Vec<(Basis, usize)>,
    /// False while everything about the charge lies before the opening.
    pub is_booked: bool,
    /// What is refunded of it is the credit for an upgrade.
    pub is_upgraded: bool,
}

pub fn key(snapshot: &Snapshot) -> Text {
    if snapshot.line.is_empty() { snapshot.id.clone() } else { format_smolstr!("{}/{}", snapshot.id, snapshot.line) }
}

impl Charge {
    pub fn new(snapshot: Snapshot, epoch: i32, recorded_at: Time) -> Self {
        Self {
            key: key(&snapshot),
            other_keys: Vec::new(),
            reference: snapshot.references.first().cloned().unwrap_or_default(),
            snapshot,
            recorded_at,
            standing: Standing::default(),
            epoch,
            pinned: None,
            named_creator: None,
            withdrawn: false,
            grant: None,
            usage: Vec::new(),
        }
    }

    pub fn granted(grant: &Grant, at: Time) -> Self {
        let (product, until) = match &grant.given {
            Given::Entitlement(name) => (name.clone(), grant.expires_at.unwrap_or(Time::NEVER)),
            Given::Coins { .. } => (Text::default(), at),
        };
        let details = Details::of(product);
        let mut snapshot =
            Snapshot::new("grant".into(), ChargeKind::Manual, at, Stamped { rank: Rank::Stated, at, value: details });
        snapshot.token = Some((at, grant.customer.clone()));
        snapshot.expires_at = Some(Stamped { rank: Rank::Stated, at, value: until });
        Self { grant: Some(Box::new(grant.clone())), ..Self::new(snapshot, 0, at) }
    }

    pub fn holder(&self) -> Option<&Text> {
        self.pinned.as_ref().or(self.standing.owner.as_ref())
    }

    pub fn usage_of(&mut self, wallet: &Text) -> &mut Usage {
        let index = self.usage.iter().position(|usage| usage.wallet == *wallet).unwrap_or_else(|| {
            self.usage.push(Usage::new(wallet.clone()));
            self.usage.len() - 1
        });
        &mut self.usage[index]
    }

    pub fn terms<'a>(&self, purchase: Option<&Purchase>, history: &'a History) -> Option<Terms<'a>> {
        history.terms(self.epoch, purchase?.store, &self.snapshot, self.standing.second_year)
    }

    pub fn is_before_opening(&self, terms: &Terms) -> bool {
        self.standing.fulfilled.unwrap_or(self.snapshot.purchased_at < terms.opens_at)
    }

    /// Whether it is booked as another charge, of this stream or of another.
    fn is_booked_elsewhere(&self) -> bool {
        self.withdrawn || self.standing.ceded_to.is_some()
    }

    pub fn is_paid_for(&self) -> bool {
        !self.is_booked_elsewhere() && !self.snapshot.details.value.access_only
    }

    /// When something takes its access away, if anything does.
    fn revoked_at(&self) -> Time {
        let cuts = [self.standing.access_cut, refund::revoked_at(&self.snapshot, Time::NEVER)];
        cuts.into_iter().flatten().min().unwrap_or(Time::NEVER)
    }

    fn pass(&self, terms: Option<&Terms>) -> Option<Pass> {
        let days = terms?.access_days.filter(|_| self.snapshot.kind != ChargeKind::Period)?;
        let length_ms = i64::from(days) * DAY_MS * self.snapshot.details.value.quantity;
        Some(Pass { length_ms, revoked_at: self.revoked_at() })
    }

    fn access(&self, terms: Option<&Terms>) -> Option<(Time, Time)> {
        let from = self.snapshot.access_from();
        let runs_out = self.pass(terms).map_or(Time::NEVER, |pass| from.plus(pass.length_ms));
        let until = self.snapshot.access_until().min(self.revoked_at()).min(runs_out);
        (from < until && !self.is_booked_elsewhere()).then_some((self.standing.early_start.unwrap_or(from), until))
    }

    pub fn book(&mut self, purchase: Option<&Purchase>, history: &History) -> Result<Booking, FoldError> {
        let terms = self.terms(purchase, history);
        let product = terms.as_ref().and_then(|terms| terms.product);
        let Self { snapshot, standing, .. } = &*self;
        let details = &snapshot.details.value;
        let price = snapshot.price.as_ref().map(|price| &price.value).filter(|_| self.is_paid_for());
        let is_in_doubt = standing.is_price_in_doubt || standing.may_be_a_test;
        let sale = price.zip(terms.as_ref()).map(|(price, terms)| Sale::new(price, terms, is_in_doubt));
        let creator = product.and_then(|product| product.creator.as_ref()).or(standing.creator.as_ref());

        let mut steps = refund::steps(snapshot, standing.voided_at, standing.upgraded_at);
        steps.retain(|_| self.is_paid_for());
        let is_upgraded = steps.last().is_some_and(|step| step.is_upgrade);
        let is_unshared = details.access_only && refund::revoked_at(snapshot, Time::NEVER).is_some();
        let refunded = if is_unshared { Ratio::ONE } else { refund::share_at(&steps, Time::NEVER) };
        let timeline = match terms.as_ref().filter(|terms| self.is_before_opening(terms)) {
            None => Timeline { sold_at: Some(snapshot.purchased_at), opening_share: Ratio::ZERO, steps },
            Some(terms) => {
                let opening_share = refund::share_at(&steps, terms.opens_at.plus(-1));
                steps.retain(|step| step.at >= terms.opens_at);
                Timeline { sold_at: None, opening_share, steps }
            }
        };
        let is_booked = timeline.sold_at.is_some() || !timeline.steps.is_empty();

        let mut record = ChargeRecord {
            key: self.key.clone(),
            reference: self.reference.clone(),
            environment: standing.environment,
            store: purchase.map(|purchase| purchase.store),
            app: purchase.map(|purchase| purchase.app.clone()).unwrap_or_default(),
            product: details.product.clone(),
            listing: details.listing.clone(),
            kind: snapshot.kind,
            country: details.country.clone(),
            quantity: details.quantity,
            customer: standing.user.clone(),
            holder: self.holder().cloned(),
            creator: creator.cloned(),
            purchased_at: snapshot.purchased_at,
            access: self.access(terms.as_ref()),
            pass: self.pass(terms.as_ref()),
            awaits_renewal: standing.awaits_renewal,
            is_paid_for: self.is_paid_for(),
            currency: price.map(|price| price.currency.clone()).unwrap_or_default(),
            gross: price.map(|price| price.gross),
            proceeds: sale.as_ref().map(|sale| sale.proceeds),
            refunded,
            decided_at: snapshot.decided_at.max(standing.voided_at),
            before_opening: timeline.sold_at.is_none(),
            waits: self.waits(terms.as_ref(), sale.as_ref(), creator.is_some(), is_booked),
        };
        let label = Label {
            store: record.store,
            app: record.app.clone(),
            product: record.product.clone(),
            country: record.country.clone(),
            reference: record.reference.clone(),
            estimated: sale.as_ref().is_some_and(|sale| sale.estimated),
            ..Label::new(EntryKind::Sale, record.purchased_at, record.environment, record.currency.clone())
        };

        if standing.ceded_to.is_some() {
            // Whoever looks for it, by its id or its customer, should find the charge that is booked.
            record.reference = Text::default();
            record.customer = None;
        }

        let mut draft = Draft::default();
        let mut coin_value = 0;
        if let (Some(sale), Some(terms)) = (&sale, &terms) {
            sale.book(&timeline, &label, &mut draft);
            if let Some(creator) = creator {
                sale.book_earning(creator, terms, &timeline, &label, &mut draft);
            }
            let start = snapshot.purchased_at;
            let pass = terms.access_days.map(|days| (start.plus(i64::from(days) * DAY_MS * details.quantity), start));
            match snapshot.paid_period.or(pass) {
                Some(period) => sale.book_spread(period, &timeline, &label, &mut draft),
                None if product.is_some_and(|product| product.entitlements.is_empty()) => coin_value = sale.net(),
                None => {}
            }
        }
        let mut booking = Booking { draft, record, lots: Vec::new(), bases: Vec::new(), is_booked, is_upgraded };
        let coin_value = timeline.sold_at.map_or(0, |_| coin_value);
        self.book_lots(terms.as_ref(), &timeline, &label, coin_value, &mut booking)?;
        Ok(booking)
    }

    fn waits(&self, terms: Option<&Terms>, sale: Option<&Sale>, has_creator: bool, is_booked: bool) -> Vec<Wait> {
        if self.grant.is_some() || self.is_booked_elsewhere() {
            return Vec::new();
        }
        let Some(terms) = terms else { return vec![Wait::Catalog] };
        let gives_access = terms.product.is_some_and(|product| !product.entitlements.is_empty());
        let earns = is_booked && terms.creator_share.is_some();
        let waits = [
            (Wait::Product, terms.product.is_none()),
            (Wait::Price, is_booked && self.is_paid_for() && sale.is_none()),
            (Wait::TaxRate, is_booked && sale.is_some_and(|sale| sale.lacks_tax_rate)),
            (Wait::ExchangeRate, earns && terms.exchange == Exchange::Missing),
            (Wait::Duration, gives_access && self.snapshot.kind == ChargeKind::Pass && terms.access_days.is_none()),
            (Wait::Owner, is_booked && self.holder().is_none()),
            (Wait::Creator, is_booked && !has_creator && terms.product.is_some_and(|product| product.needs_creator())),
            (Wait::PriceConfirmation, is_booked && sale.is_some() && self.standing.is_price_in_doubt),
            (Wait::SaleConfirmation, is_booked && self.standing.may_be_a_test),
        ];
        waits.into_iter().filter_map(|(wait, applies)| applies.then_some(wait)).collect()
    }

    /// The days count from the end of what was bought: a period, a pass, or else the purchase itself.
    fn coins_expire_at(&self, terms: &Terms) -> Option<Time> {
        let days = terms.product?.coins_expire_days?;
        let end = match self.snapshot.paid_until() {
            Some(end) => end,
            None if self.snapshot.kind == ChargeKind::Period || !terms.expires_one_time_coins => return None,
            None => {
                let access_days = i64::from(terms.access_days.unwrap_or(0)) * self.snapshot.details.value.quantity;
                self.snapshot.purchased_at.plus(access_days * DAY_MS)
            }
        };
        Some(end.plus(i64::from(days) * DAY_MS))
    }

    fn book_lots(
        &mut self,
        terms: Option<&Terms>,
        timeline: &Timeline,
        label: &Label,
        mut value: i64,
        booking: &mut Booking,
    ) -> Result<(), FoldError> {
        let refunded_gifts = terms.map_or(RefundedGifts::ClawBack, |terms| terms.refunded_gifts);
        let (kind, source) = match self.grant.as_ref().map(|grant| grant.source) {
            None => (EntryKind::Grant, Account::CoinsIssued),
            Some(GrantSource::Promotion) => (EntryKind::Promotion, Account::CoinsIssued),
            Some(GrantSource::Adjustment) => (EntryKind::Adjustment, Account::CoinsIssued),
            Some(GrantSource::Import) => (EntryKind::Opening, Account::OpeningBalances),
        };
        let mut granting = Granting { kind, source, expires_at: Time::NEVER, refunded_gifts, timeline };
        let (mut grants, mut promotional) = (Vec::new(), self.snapshot.is_free());
        let is_period = self.snapshot.kind == ChargeKind::Period;
        if let Some(Grant { given: Given::Coins { wallet, coins, promotional: free }, expires_at, .. }) =
            self.grant.as_deref()
        {
            (grants, promotional) = (vec![(wallet.clone(), *coins)], *free);
            granting.expires_at = expires_at.unwrap_or(Time::NEVER);
        } else if let Some(product) = terms.and_then(|terms| terms.product)
            && self.is_paid_for()
            && !(is_period && promotional)
        {
            let quantity = self.snapshot.details.value.quantity;
            let share = self.snapshot.proration.as_ref().map_or(Ratio::ONE, |proration| proration.value);
            for (wallet, coins) in &product.grants {
                grants.push((wallet.clone(), share.of(coins.strict_mul(quantity))));
            }
            granting.expires_at = terms.and_then(|terms| self.coins_expire_at(terms)).unwrap_or(Time::NEVER);
        }
        for (wallet, _) in &grants {
            self.usage_of(wallet);
        }

        let customer = self.holder().cloned().unwrap_or_default();
        let mut unvalued = grants.iter().map(|(_, coins)| *coins).fold(0, i64::strict_add);
        for usage in &self.usage {
            let granted = grants.iter().find(|(wallet, _)| *wallet == usage.wallet).map_or(0, |(_, coins)| *coins);
            // Several wallets share the price by their numbers of coins.
            let worth = Ratio::share(granted, unvalued).of(value);
            (value, unvalued) = (value - worth, unvalued - granted);
            let coins =
                Label { unit: usage.wallet.clone(), customer: customer.clone(), estimated: false, ..label.clone() };
            let basis = Basis { coins, granted, promotional, value: (worth != 0).then(|| (worth, label.clone())) };
            booking.lots.extend(granting.book(&self.key, &basis, usage, &mut booking.draft)?);
            booking.bases.push((basis, usage.move_count()));
        }
        Ok(())
    }
}
