import { dirname, join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import pdfmake from 'pdfmake';
import type { ReportDocument } from './document';
import { pdfLayout } from './pdf-layout';

const fontFolder = join(dirname(require.resolve('pdfmake/package.json')), 'fonts', 'Roboto');
const font = (style: string): string => join(fontFolder, `Roboto-${style}.ttf`);
const Roboto = { normal: font('Regular'), bold: font('Medium') };

pdfmake.setFonts({ Roboto });
pdfmake.setUrlAccessPolicy(() => false);
pdfmake.setLocalAccessPolicy((path) => Object.values(Roboto).includes(path));

void pdfmake
  .createPdf(pdfLayout(workerData as ReportDocument))
  .getBuffer()
  .then((pdf) => parentPort?.postMessage(pdf));
