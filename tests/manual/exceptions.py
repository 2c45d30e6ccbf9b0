"""Where a page is not simply run. An entry that no longer fits its page fails the test."""

# Commands, without their comments, that cannot run here, and why. The rest of their page still runs.
NOT_RUN = {
    "README.md": {
        "scripts/test": "it takes many minutes, and .ci/run runs it",
    },
    "docs/deploying.md": {
        "sudoedit /etc/solocron/config.toml": "it needs a person at an editor",
        "sudo systemctl enable --now solocron": "no systemd runs in the private root",
    },
    "docs/portable.md": {
        "scripts/build-portable build": "it needs PyPI and Maven Central; scripts/check-portable runs it",
    },
    "docs/spring.md": {
        "mvn -f sdk/spring -DskipTests install": "it needs Maven Central",
    },
}

# Commands that open the dashboard and wait for the reader. The test closes it once it has connected.
WINDOWS = {"scripts/run", "solocron-desktop"}

# Pages about a cluster that the reader already has. They get a node with the jobs of cluster.toml.
NEED_A_CLUSTER = {"docs/bad-night.md"}
