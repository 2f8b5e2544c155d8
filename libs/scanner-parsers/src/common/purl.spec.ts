import { packageOfPurl } from './purl';

it.each([
  ['pkg:maven/org.example/logger@2.0?type=jar', 'org.example:logger', '2.0'],
  ['pkg:npm/%40shop/cart@1.0.0', '@shop/cart', '1.0.0'],
  ['pkg:npm/@shop/cart', '@shop/cart', null],
  ['pkg:golang/golang.org/x/net@v0.9.0', 'golang.org/x/net', 'v0.9.0'],
  ['pkg:deb/debian/libstdc%2B%2B6@1%3A12?upstream=a/b', 'libstdc++6', '1:12'],
  ['pkg:pypi/100%', '100%', null],
  ['pkg:deb/debian/g++@4:12.2+b1?note=100%', 'g++', '4:12.2+b1'],
  ['pkg:maven/logger@2.0', 'logger', '2.0'],
  ['pkg:npm/Cart@npm:basket@1.0', 'Cart', 'npm:basket@1.0'],
])('reads %s', (purl, name, version) => {
  expect(packageOfPurl(purl)).toMatchObject({ name, version });
});
