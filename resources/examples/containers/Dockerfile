# Untried. Use the distribution that built the package, and add whatever your jobs run.
# The node needs no init: as PID 1 it passes on signals and reaps orphans.
FROM debian:12-slim
COPY solocron_*.deb /tmp/
RUN apt-get update && apt-get install -y /tmp/solocron_*.deb && rm -rf /var/lib/apt/lists /tmp/*.deb
COPY jobs/ /etc/solocron/jobs/
USER solocron
ENTRYPOINT ["solocron", "node", "--jobs", "/etc/solocron/jobs"]
