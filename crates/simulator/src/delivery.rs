//! What a store sends to a webhook.

/// The bundle id and package name that builders use unless told otherwise.
pub const APP: &str = "com.example.app";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Store {
    Apple,
    Google,
}

impl Store {
    pub fn name(self) -> &'static str {
        match self {
            Self::Apple => "apple",
            Self::Google => "google",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Environment {
    #[default]
    Production,
    Sandbox,
}

impl Environment {
    pub const ALL: [Self; 2] = [Self::Production, Self::Sandbox];

    /// As Tillbook's API spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Production => "production",
            Self::Sandbox => "sandbox",
        }
    }

    pub(crate) fn apple_name(self) -> &'static str {
        match self {
            Self::Production => "Production",
            Self::Sandbox => "Sandbox",
        }
    }
}

/// One webhook request, ready to send any number of times.
#[derive(Clone, Debug)]
pub struct Delivery {
    pub store: Store,
    /// The `notificationUUID` or `messageId`.
    pub id: String,
    pub body: String,
    /// Google's push token.
    pub bearer: Option<String>,
}
