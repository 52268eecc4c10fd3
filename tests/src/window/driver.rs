//! The few calls of the WebDriver protocol that the tests need.

use std::net::TcpListener;
use std::path::Path;

use serde_json::{Value, json};

use super::desktop::{Desktop, Process, wait_for};
use crate::built;

pub struct Driver {
    agent: ureq::Agent,
    session: String,
    _process: Process,
}

impl Driver {
    /// Starts `chatsift-desktop` under WebKitWebDriver.
    pub fn start(desktop: &Desktop, arguments: &[&Path]) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a free port").port();
        let mut command = desktop.command("WebKitWebDriver");
        let process = Process::start(command.arg(format!("--port={port}")).env("TAURI_WEBVIEW_AUTOMATION", "true"));
        // The driver closes connections without saying so.
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_idle_connections(0);
        let mut driver =
            Self { agent: config.build().into(), session: format!("http://127.0.0.1:{port}"), _process: process };
        wait_for("WebKitWebDriver", || driver.agent.get(format!("{}/status", driver.session)).call().ok());

        let options = json!({"webkitgtk:browserOptions": {"binary": built("chatsift-desktop"), "args": arguments}});
        let session = driver.post("session", &json!({"capabilities": {"alwaysMatch": options}})).expect("a session");
        driver.session += &format!("/session/{}", session["sessionId"].as_str().expect("a session's id"));
        driver.post("timeouts", &json!({"script": 300_000})).expect("a longer time-out");
        driver
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<Value, String> {
        let request = self.agent.post(format!("{}/{path}", self.session)).content_type("application/json");
        let mut response = request.send(body.to_string()).map_err(|error| error.to_string())?;
        let text = response.body_mut().read_to_string().map_err(|error| error.to_string())?;
        let value = serde_json::from_str::<Value>(&text).map_err(|error| error.to_string())?["value"].take();
        if response.status().is_success() { Ok(value) } else { Err(value.to_string()) }
    }

    /// Runs a function's body in the page. It may `await`.
    pub fn script(&self, body: &str) -> Result<Value, String> {
        self.post("execute/sync", &json!({"script": format!("return (async () => {{ {body} }})()"), "args": []}))
    }

    /// Sends a command to the first element that matches.
    pub fn element(&self, selector: &str, command: &str, body: &Value) -> Result<Value, String> {
        let found = self.post("element", &json!({"using": "css selector", "value": selector}))?;
        let id = found.as_object().and_then(|reference| reference.values().next()?.as_str()).ok_or("no element")?;
        self.post(&format!("element/{id}/{command}"), body)
    }
}
