import { testServerBundle } from '@trisage/testing';

testServerBundle('local-app', '/api/findings');
