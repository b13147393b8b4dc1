//! A signed-in user of the console, over plain HTTP.

use reqwest::StatusCode;

use super::{Result, Till};

pub struct Visitor {
    http: reqwest::Client,
    url: String,
    pub cookie: String,
}

impl Visitor {
    pub async fn sign_in(till: &Till, key: &str) -> Result<Self> {
        let (http, url) = (super::http(), format!("{}/console", till.instance.url()));
        let response = http.post(format!("{url}/sign-in")).form(&[("key", key)]).send().await?;
        let cookie = response.headers().get("set-cookie").map_or(Ok(""), |cookie| cookie.to_str())?;
        assert!(cookie.is_empty() || cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"), "{cookie}");
        Ok(Self { cookie: cookie.split(';').next().unwrap_or_default().into(), http, url })
    }

    pub async fn get(&self, page: &str) -> Result<(StatusCode, String)> {
        let response = self.http.get(format!("{}{page}", self.url)).header("cookie", &self.cookie).send().await?;
        assert!(response.headers()["content-security-policy"].to_str()?.starts_with("default-src 'none'"));
        Ok((response.status(), response.text().await?))
    }

    pub async fn csrf(&self) -> Result<String> {
        Ok(self.get("").await?.1.split("name=\"csrf\" value=\"").nth(1).unwrap()[..32].into())
    }

    pub async fn post(&self, page: &str, site: &str, form: &[(&str, &str)]) -> Result<StatusCode> {
        let request =
            self.http.post(format!("{}{page}", self.url)).header("cookie", &self.cookie).header("sec-fetch-site", site);
        Ok(request.form(form).send().await?.status())
    }
}
