import { engines as typeorm } from '../../node_modules/typeorm/package.json';
import { engines } from '../../package.json';

it('asks for the versions of Node that TypeORM, its strictest dependency, asks for', () => {
  expect(engines.node).toBe(typeorm.node);
});
