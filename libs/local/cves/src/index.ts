export { CvesModule } from './cves.module';
