import { plainText } from './texts';

it.each([
  ['<p>One <b>two</b></p><p>three</p>', 'One two\nthree'],
  ['Do:<UL><LI>this</LI><LI>that</LI></UL>', 'Do:\n- this\n- that'],
  ['&lt;b&gt; &amp;lt; &#65;&#x42; &#9999999;', '<b> &lt; AB \uFFFD'],
  ['Caf&eacute;&nbsp;at /?a=1&copy=2', 'Café at /?a=1&copy=2'],
  ['Open <host> if 1 < 2', 'Open <host> if 1 < 2'],
  ['<p></p>', null],
])('gives the plain text of %j', (html, text) => {
  expect(plainText(html)).toBe(text);
});
