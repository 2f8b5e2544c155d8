import { readStream, saveResponse } from './http';

const cutOff = () =>
  new Response(new ReadableStream({ pull: (body) => body.error(new TypeError('network error')) }));

it('says what to do when an answer or a download breaks off', async () => {
  await expect(readStream(cutOff(), () => undefined)).rejects.toThrow('Check that the server is running');
  await expect(saveResponse(cutOff())).rejects.toThrow('Check that the server is running');
});
