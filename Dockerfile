ARG NODE_IMAGE=node:24-bookworm-slim

FROM $NODE_IMAGE AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY nest-cli.json tsconfig.json tsconfig.build.json ./
COPY migrations migrations
COPY src src
COPY web web
RUN npm run build

FROM $NODE_IMAGE AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
# Without the packaged Postgres, which would keep the hub's database inside the container.
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund
RUN ln -s ../../bin/etcdhub.js node_modules/.bin/etcdhub
# A provider from outside imports the hub by its package name.
RUN ln -s .. node_modules/etcdhub

FROM $NODE_IMAGE
WORKDIR /
# Closed until a volume is mounted there, so that a file:// backup fails rather than vanish with the container.
RUN mkdir -m 700 backups
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY package.json LICENSE ./
COPY bin bin
COPY --from=build /app/dist dist
ENV PATH=/app/node_modules/.bin:$PATH NODE_ENV=production ETCDHUB_LISTEN=0.0.0.0:8420 ETCDHUB_BACKUP_DIR=/backups
# The base image's "node", as a number, so that Kubernetes can see that it is not root.
USER 1000:1000
EXPOSE 8420
# docs/reference/performance.md gives the reasons for V8's flags. NODE_OPTIONS does not take them.
ENTRYPOINT ["node", "--heap-growing-percent=60", "--no-allocation-site-pretenuring", "/app/bin/etcdhub.js"]
CMD ["serve"]
