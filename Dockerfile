FROM node:26-trixie-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm pack --ignore-scripts && mkdir /release \
    && tar -xzf trisage-*.tgz -C /release --strip-components=1 && cp package-lock.json /release \
    && cd /release && npm ci --omit=dev --ignore-scripts

FROM node:26-trixie-slim
COPY --from=build /release /app
RUN ln -s /app/dist/trisage.js /usr/local/bin/trisage && mkdir /data && chown node /data
USER node
# local-app takes this address only in production mode, so set TRISAGE_ACCESS_TOKEN.
ENV NODE_ENV=production TRISAGE_DATA_DIR=/data TRISAGE_HOST=0.0.0.0
VOLUME /data
EXPOSE 3000 3001
ENTRYPOINT ["trisage"]
CMD ["serve"]
