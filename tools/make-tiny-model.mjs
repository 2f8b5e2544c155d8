// Writes a Llama model with random weights, for trying the assistant against a real llama.cpp server.
// Its answers are noise: `node tools/make-tiny-model.mjs tiny.gguf`.
import { writeFileSync } from 'node:fs';

const [WIDTH, HIDDEN, HEADS, CONTEXT, ALIGNMENT] = [64, 128, 2, 16_384, 32];
const TYPES = { u32: 4, i32: 5, f32: 6, string: 8, array: 9 };
const [NORMAL, UNKNOWN, CONTROL, BYTE] = [1, 2, 3, 6];
/** The bias towards ending, which makes answers some tens of tokens long. */
const END_WEIGHT = 0.075;

const number = (method, size) => (value) => {
  const bytes = Buffer.alloc(size);
  bytes[method](size === 8 ? BigInt(value) : value);
  return bytes;
};
const u64 = number('writeBigUInt64LE', 8);
const write = {
  u32: number('writeUInt32LE', 4),
  i32: number('writeInt32LE', 4),
  f32: number('writeFloatLE', 4),
  string: (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]),
};

function field([key, type, value]) {
  const body = Array.isArray(value)
    ? [write.u32(TYPES.array), write.u32(TYPES[type]), u64(value.length), ...value.map(write[type])]
    : [write.u32(TYPES[type]), write[type](value)];
  return Buffer.concat([write.string(key), ...body]);
}

// Pairs of letters keep a prompt near the length that a real vocabulary would give it.
const letters = [...'▁abcdefghijklmnopqrstuvwxyz'];
const words = [...letters, ...letters.flatMap((first) => letters.map((second) => first + second)), 'ж', '🔧'];
const tokens = [
  ['<unk>', UNKNOWN],
  ['<s>', CONTROL],
  ['</s>', CONTROL],
  ...Array.from({ length: 256 }, (_, byte) => [
    `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
    BYTE,
  ]),
  ...words.map((word) => [word, NORMAL]),
];

let seed = 1;
const random = () => ((seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647 - 0.5) / 10;
/** Every token's first dimension is large, so the output's first column sets each token's odds. */
function outputWeight(at) {
  const token = Math.floor(at / WIDTH);
  if (at % WIDTH > 0) return random();
  return token === 2 ? END_WEIGHT : tokens[token][1] === NORMAL ? 0 : -2;
}

const tensors = [
  ['token_embd', [WIDTH, tokens.length], (at) => (at % WIDTH === 0 ? 0.5 : random())],
  ['output', [WIDTH, tokens.length], outputWeight],
  ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [name, [WIDTH], () => 1]),
  ...['q', 'k', 'v', 'output'].map((part) => [`blk.0.attn_${part}`, [WIDTH, WIDTH], random]),
  ...['gate', 'up'].map((part) => [`blk.0.ffn_${part}`, [WIDTH, HIDDEN], random]),
  ['blk.0.ffn_down', [HIDDEN, WIDTH], random],
].map(([name, shape, valueAt]) => {
  const values = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, at) => valueAt(at));
  return { name: `${name}.weight`, shape, data: Buffer.from(values.buffer) };
});

const fields = [
  ['general.architecture', 'string', 'llama'],
  ['llama.context_length', 'u32', CONTEXT],
  ['llama.embedding_length', 'u32', WIDTH],
  ['llama.block_count', 'u32', 1],
  ['llama.feed_forward_length', 'u32', HIDDEN],
  ['llama.attention.head_count', 'u32', HEADS],
  ['llama.attention.layer_norm_rms_epsilon', 'f32', 1e-5],
  ['tokenizer.ggml.model', 'string', 'llama'],
  ['tokenizer.ggml.tokens', 'string', tokens.map(([text]) => text)],
  ['tokenizer.ggml.scores', 'f32', tokens.map(() => 0)],
  ['tokenizer.ggml.token_type', 'i32', tokens.map(([, type]) => type)],
];

let offset = 0;
const directory = tensors.flatMap(({ name, shape, data }) => {
  const entry = [write.string(name), write.u32(shape.length), ...shape.map(u64), write.u32(0), u64(offset)];
  offset += data.length;
  return entry;
});
const counts = [write.u32(3), u64(tensors.length), u64(fields.length)];
const head = Buffer.concat([Buffer.from('GGUF'), ...counts, ...fields.map(field), ...directory]);
const padding = Buffer.alloc((ALIGNMENT - (head.length % ALIGNMENT)) % ALIGNMENT);

const [file] = process.argv.slice(2);
if (!file) throw new Error('Give the name of the file to write.');
writeFileSync(file, Buffer.concat([head, padding, ...tensors.map(({ data }) => data)]));
