/** How deep JSON values and XML elements may nest. */
export const MAX_NESTING = 256;

/** The longest value, line or row, in characters. Far above real data, and below V8's limit on a string. */
export const MAX_VALUE_CHARS = 2 ** 28;
