// Hands a picture that is pasted anywhere on the page to the page's upload box.

/** @param {View} view */
export function clipboardView({ root, signal }) {
  /** @param {ClipboardEvent} event */
  function onPaste(event) {
    const picture = [...(event.clipboardData?.files ?? [])].find((file) => file.type.startsWith("image/"));
    const box = document.querySelector("input[type=file]");
    // Word and Excel put a picture of the text beside the text.
    if (!root.isConnected || !picture || event.clipboardData?.getData("text/plain")) return;
    if (!(box instanceof HTMLInputElement)) return;
    event.preventDefault();
    const files = new DataTransfer();
    files.items.add(new File([picture], `Screenshot.${picture.type.split("/")[1]}`, { type: picture.type }));
    box.files = files.files;
    box.dispatchEvent(new Event("change", { bubbles: true }));
  }
  addEventListener("paste", onPaste, { signal });
}
