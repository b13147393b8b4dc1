//! Tillbook's Google Play side: push authentication, decoding and the Developer API.
