export function computeInvoice(items) {
  return items.reduce((sum, item) => sum + item.amount, 0);
}
