import { serveAlone } from '@trisage/server/bootstrap';
import { startLocalApp } from './local-app';

serveAlone(startLocalApp);
