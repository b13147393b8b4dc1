//! Tillbook's App Store side: verification, decoding and the Server API.
