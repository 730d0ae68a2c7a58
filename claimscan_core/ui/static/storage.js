// JSON values in the browser's storage. Each has its own key, so two tabs never overwrite each other's.
// If storage is full or turned off, they are kept in memory instead.

export class Stored {
  #memory = new Map();

  constructor(prefix, area) {
    this.prefix = prefix;
    this.area = area;
  }

  get durable() {
    return this.#memory.size === 0;
  }

  get(key) {
    return this.#memory.get(String(key)) ?? this.#attempt((storage) => JSON.parse(storage.getItem(this.prefix + key)));
  }

  set(key, value) {
    const stored = this.#attempt((storage) => (storage.setItem(this.prefix + key, JSON.stringify(value)), true));
    if (stored) this.#memory.delete(String(key));
    else this.#memory.set(String(key), value);
  }

  delete(key) {
    this.#memory.delete(String(key));
    this.#attempt((storage) => storage.removeItem(this.prefix + key));
  }

  keys() {
    const stored = (this.#attempt(Object.keys) ?? []).filter((key) => key.startsWith(this.prefix));
    return [...new Set([...stored.map((key) => key.slice(this.prefix.length)), ...this.#memory.keys()])];
  }

  values() {
    return this.keys()
      .map((key) => this.get(key))
      .filter(Boolean);
  }

  #attempt(use) {
    try {
      return use(window[this.area]);
    } catch {
      return null;
    }
  }
}
