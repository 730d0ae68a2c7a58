// JSON values in the browser's storage. Each has its own key, so two tabs never overwrite each other's.
// If storage is full or turned off, they are kept in memory instead.

/** @template Value */
export class Stored {
  /** @type {Map<string, Value>} */
  #memory = new Map();

  /** @param {string} prefix @param {"localStorage" | "sessionStorage"} area */
  constructor(prefix, area = "localStorage") {
    this.prefix = prefix;
    this.area = area;
  }

  get durable() {
    return this.#memory.size === 0;
  }

  /** @param {string | number} key @returns {Value | null} */
  get(key) {
    const read = (/** @type {Storage} */ storage) => JSON.parse(storage.getItem(this.prefix + key) ?? "null");
    return this.#memory.get(String(key)) ?? this.#attempt(read);
  }

  /** @param {string | number} key @param {Value} value */
  set(key, value) {
    const failed = this.#attempt((storage) => storage.setItem(this.prefix + key, JSON.stringify(value))) === null;
    if (failed) this.#memory.set(String(key), value);
    else this.#memory.delete(String(key));
  }

  /** @param {string | number} key */
  delete(key) {
    this.#memory.delete(String(key));
    this.#attempt((storage) => storage.removeItem(this.prefix + key));
  }

  keys() {
    const stored = (this.#attempt(Object.keys) ?? []).filter((key) => key.startsWith(this.prefix));
    return [...new Set([...stored.map((key) => key.slice(this.prefix.length)), ...this.#memory.keys()])];
  }

  values() {
    return this.keys().flatMap((key) => this.get(key) ?? []);
  }

  /** @template Result @param {(storage: Storage) => Result} use */
  #attempt(use) {
    try {
      return use(window[this.area]);
    } catch {
      return null;
    }
  }
}
