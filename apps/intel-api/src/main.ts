import { serveAlone } from '@trisage/server/bootstrap';
import { startIntelApi } from './intel-api';

serveAlone(startIntelApi);
