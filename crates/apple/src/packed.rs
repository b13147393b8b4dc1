//! The stored form of a signed payload.
//!
//! A notification is about 18.8 KB, nearly all of it base64 and three copies of one header. This form names
//! each header by a hash and keeps the payloads decoded and compressed; the original can be rebuilt exactly.

use std::sync::Arc;

use base64_simd::URL_SAFE_NO_PAD;
use tillbook_ledger::id;
use uuid::Uuid;

/// Stands in the outer payload where a nested JWS was cut out. JSON cannot contain this byte.
const CUT: u8 = 1;

/// Primes the compressor with the words that every payload has. Part of the stored format: never edit it.
const DICTIONARY: &[u8] = br#""revocationDate":1,"revocationReason":0,"revocationType":"REFUND_FULL","revocationPercentage":100000,"offerType":1,"offerDiscountType":"FREE_TRIAL","Consumable","ONE_TIME_CHARGE","Sandbox",{"notificationType":"DID_RENEW","subtype":"INITIAL_BUY","notificationUUID":"","data":{"appAppleId":1,"bundleId":"com.","bundleVersion":"1","environment":"Production","signedTransactionInfo":"","signedRenewalInfo":"","status":1},"version":"2.0","signedDate":17{"transactionId":"2000000","originalTransactionId":"","webOrderLineItemId":"","productId":"","subscriptionGroupIdentifier":"2","purchaseDate":17,"originalPurchaseDate":17,"expiresDate":17,"quantity":1,"type":"Auto-Renewable Subscription","appAccountToken":"","inAppOwnershipType":"PURCHASED","transactionReason":"RENEWAL","storefront":"USA","storefrontId":"143441","price":990,"currency":"USD","appTransactionId":"70","autoRenewProductId":"","autoRenewStatus":1,"recentSubscriptionStartDate":17,"renewalDate":17,"renewalPrice":990,"billingPlanType":"BILLED_UPFRONT""#;

#[derive(Debug, thiserror::Error)]
#[error("the stored form of an App Store payload is damaged")]
pub struct Unreadable;

/// The first segment of a JWS, which holds the certificate chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub id: Uuid,
    pub text: Arc<str>,
}

impl Header {
    pub fn new(text: &str) -> Self {
        Self { id: id::derive(&["header", text]), text: text.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Notification,
    Transaction,
    Renewal,
    AppTransaction,
}

/// One JWS, decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub role: Role,
    pub header: Uuid,
    pub signature: [u8; 64],
    pub payload: Vec<u8>,
}

/// The outer JWS, then those nested in it, in their order there. Or a transaction, and perhaps its renewal info.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packed(pub(crate) Vec<Part>);

impl Packed {
    /// Cuts the nested parts out of the outer payload, where they lie at `places`. With none it stays whole.
    /// Base64 that is not canonical is refused on decoding, so encoding a part again gives the text that was cut.
    pub(crate) fn new(mut parts: Vec<Part>, places: &[std::ops::Range<usize>]) -> Self {
        for place in places.iter().rev() {
            parts[0].payload.splice(place.clone(), [CUT]);
        }
        Self(parts)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut plain = Vec::with_capacity(2048);
        for part in &self.0 {
            plain.push(part.role as u8);
            plain.extend_from_slice(part.header.as_bytes());
            plain.extend_from_slice(&part.signature);
            plain.extend_from_slice(&(part.payload.len() as u32).to_be_bytes());
            plain.extend_from_slice(&part.payload);
        }
        lz4_flex::block::compress_prepend_size_with_dict(&plain, DICTIONARY)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Unreadable> {
        // LZ4 cannot expand further than this, so a damaged size is refused before it is allocated.
        lz4_flex::block::uncompressed_size(bytes)
            .ok()
            .filter(|(size, _)| *size <= bytes.len() * 255)
            .ok_or(Unreadable)?;
        let plain = lz4_flex::block::decompress_size_prepended_with_dict(bytes, DICTIONARY).map_err(|_| Unreadable)?;
        let (mut rest, mut parts) = (&plain[..], Vec::with_capacity(3));
        while !rest.is_empty() || parts.is_empty() {
            parts.push(read_part(&mut rest).ok_or(Unreadable)?);
        }
        Ok(Self(parts))
    }

    /// Whether it is a transaction on its own, and not a notification.
    pub(crate) fn is_transaction(&self) -> bool {
        self.0[0].role == Role::Transaction
    }

    /// For a transaction on its own, a key that is the same however often it is presented.
    pub fn transaction_key(&self) -> Option<Uuid> {
        if !self.is_transaction() {
            return None;
        }
        let payloads = Vec::from_iter(self.0.iter().map(|part| String::from_utf8_lossy(&part.payload)));
        Some(id::derive(&Vec::from_iter(["transaction"].into_iter().chain(payloads.iter().map(|json| &**json)))))
    }

    pub fn header_ids(&self) -> impl Iterator<Item = Uuid> + '_ {
        self.0.iter().map(|part| part.header)
    }

    /// The JWS as Apple sent it; None if one of its headers is not given.
    pub fn original(&self, headers: &[Header]) -> Option<String> {
        let jws = |part: &Part, payload: &[u8]| {
            let header = &headers.iter().find(|header| header.id == part.header)?.text;
            let mut text = String::with_capacity(header.len() + payload.len() * 4 / 3 + 96);
            text.push_str(header);
            for segment in [payload, &part.signature] {
                text.push('.');
                URL_SAFE_NO_PAD.encode_append(segment, &mut text);
            }
            Some(text)
        };
        let (outer, mut nested) = (&self.0[0], self.0[1..].iter());
        let (mut payload, mut from) = (Vec::with_capacity(12_000), 0);
        for cut in memchr::memchr_iter(CUT, &outer.payload) {
            let part = nested.next()?;
            payload.extend_from_slice(&outer.payload[from..cut]);
            payload.extend_from_slice(jws(part, &part.payload)?.as_bytes());
            from = cut + 1;
        }
        payload.extend_from_slice(&outer.payload[from..]);
        jws(outer, &payload)
    }

    /// The JSON of the part with this role. A cut leaves an empty string.
    pub(crate) fn json(&self, role: Role) -> Option<std::borrow::Cow<'_, str>> {
        let text = std::str::from_utf8(&self.0.iter().find(|part| part.role == role)?.payload).ok()?;
        Some(if role == Role::Notification { text.replace(CUT as char, "").into() } else { text.into() })
    }

    /// The notification's JSON, with each nested JWS decoded: `signedRenewalInfo` becomes `renewalInfo`.
    pub fn payload(&self) -> serde_json::Value {
        let parsed = |role| serde_json::from_str::<serde_json::Value>(&self.json(role)?).ok();
        let mut payload = parsed(Role::Notification).unwrap_or_default();
        let fields = payload.as_object_mut().into_iter().flat_map(|fields| fields.values_mut());
        for object in fields.filter_map(|field| field.as_object_mut()) {
            for (role, signed, plain) in [
                (Role::Transaction, "signedTransactionInfo", "transactionInfo"),
                (Role::Renewal, "signedRenewalInfo", "renewalInfo"),
                (Role::AppTransaction, "signedAppTransactionInfo", "appTransactionInfo"),
            ] {
                if let Some(nested) = parsed(role)
                    && object.remove(signed).is_some()
                {
                    object.insert(plain.into(), nested);
                }
            }
        }
        payload
    }

    /// The payloads, for people to read.
    pub fn describe(&self) -> serde_json::Value {
        let names =
            [(Role::Notification, "notification"), (Role::Transaction, "transaction"), (Role::Renewal, "renewal")];
        let parsed = |(role, name)| Some((name, serde_json::from_str::<serde_json::Value>(&self.json(role)?).ok()?));
        names.into_iter().filter_map(parsed).collect()
    }
}

fn read_part(rest: &mut &[u8]) -> Option<Part> {
    let roles = [Role::Notification, Role::Transaction, Role::Renewal, Role::AppTransaction];
    let role = *roles.get(usize::from(*rest.split_off_first()?))?;
    let header = Uuid::from_slice(rest.split_off(..16)?).ok()?;
    let signature = rest.split_off(..64)?.try_into().ok()?;
    let length = u32::from_be_bytes(rest.split_off(..4)?.try_into().ok()?);
    Some(Part { role, header, signature, payload: rest.split_off(..length as usize)?.to_vec() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_canonical_base64_decodes() {
        let decodes = ["QQ", "QR", "QQ==", "Q Q", "+w"].map(|text| URL_SAFE_NO_PAD.decode_to_vec(text).is_ok());
        assert_eq!(decodes, [true, false, false, false, false]);
    }
}
