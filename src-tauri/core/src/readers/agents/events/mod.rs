//! What the logs of all agents have in common.
