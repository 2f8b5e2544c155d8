// Leaves the program waiting for a promise that nothing will ever settle.
require('node:fs/promises').stat = () => new Promise(() => undefined);
