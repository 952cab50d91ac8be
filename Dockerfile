FROM node:26-trixie AS package
WORKDIR /muster
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund \
  && mkdir /package \
  && npm pack --pack-destination /package

# The full image, because projects' own installs need its git, compilers and Python.
# Debian 13 is the first whose bubblewrap mounts overlays, which spare each run a copy of its dependencies.
FROM node:26-trixie
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    bubblewrap mount util-linux python3-venv \
    chromium fonts-liberation python3-matplotlib python3-openpyxl python3-pandas \
  && rm -rf /var/lib/apt/lists/*
RUN --mount=type=bind,from=package,source=/package,target=/package \
  npm install --global --no-audit --no-fund /package/*.tgz \
  && npm cache clean --force \
  && install --directory --owner=node --group=node --mode=700 /var/lib/muster

ENV MUSTER_HOME=/var/lib/muster HOST=0.0.0.0
USER node
WORKDIR /home/node
VOLUME /var/lib/muster
EXPOSE 3000
CMD ["muster", "serve"]
