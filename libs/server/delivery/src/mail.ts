const TIMEOUT_MS = 10_000;

export interface Mail {
  from: string;
  to: readonly string[];
  subject: string;
  text: string;
}

/** Hands one plain-text message to an SMTP server. It throws unless the server takes it for some recipient. */
export async function sendMail(smtpUrl: string, { to, ...mail }: Mail): Promise<{ refused: string[] }> {
  const { createTransport } = await import('nodemailer');
  // Given `url`, nodemailer ignores every other option, so the time-outs go into it.
  const server = new URL(smtpUrl);
  for (const name of ['connectionTimeout', 'greetingTimeout', 'socketTimeout']) {
    if (!server.searchParams.has(name)) server.searchParams.set(name, String(TIMEOUT_MS));
  }
  // As an object, an address is never parsed into several.
  const recipients = to.map((address) => ({ name: '', address }));
  const { rejected } = await createTransport(server.href).sendMail({ ...mail, to: recipients });
  return { refused: rejected.map((one) => (typeof one === 'string' ? one : one.address)) };
}
