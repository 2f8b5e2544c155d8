// The little that is used. The published types would bring the browser's globals into every server file.
declare module 'pdfmake' {
  export interface Style {
    fontSize?: number;
    lineHeight?: number;
    bold?: boolean;
    color?: string;
    fillColor?: string;
    alignment?: 'left' | 'right';
    margin?: [number, number, number, number];
    preserveLeadingSpaces?: boolean;
  }

  export interface TableLayout {
    hLineWidth?(line: number): number;
    hLineColor?(): string;
    vLineWidth?(): number;
    paddingLeft?(): number;
    paddingRight?(): number;
    paddingTop?(): number;
    paddingBottom?(): number;
  }

  export interface Content extends Style {
    text?: string | Content[];
    stack?: Content[];
    columns?: Content[];
    ul?: Content[];
    ol?: Content[];
    start?: number;
    svg?: string;
    canvas?: { type: 'rect'; x: number; y: number; w: number; h: number; color: string }[];
    table?: {
      widths: number[];
      body: Content[][];
      headerRows?: number;
      keepWithHeaderRows?: number;
      dontBreakRows?: boolean;
    };
    layout?: TableLayout | 'noBorders';
    width?: number;
    unbreakable?: boolean;
    headlineLevel?: number;
  }

  export interface DocumentDefinition {
    info: { title: string; creator: string; producer: string };
    language: string;
    pageSize: 'A4';
    pageMargins: [number, number, number, number];
    defaultStyle: Style;
    content: Content[];
    footer(page: number, pages: number): Content;
    pageBreakBefore(node: { headlineLevel?: number; startPosition: { verticalRatio: number } }): boolean;
  }

  const pdfmake: {
    setFonts(fonts: Record<string, { normal: string; bold: string }>): void;
    setUrlAccessPolicy(allows: (url: string) => boolean): void;
    setLocalAccessPolicy(allows: (path: string) => boolean): void;
    createPdf(definition: DocumentDefinition): { getBuffer(): Promise<Buffer> };
  };
  export default pdfmake;
}
