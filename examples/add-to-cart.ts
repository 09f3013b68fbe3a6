// Run it with: node examples/add-to-cart.ts "$PWD/examples/shop/index.html"
import { Browser } from '@tabd/client';

const browser = new Browser({ isolated: true });
try {
  await browser.navigate(process.argv[2] ?? 'http://localhost:8000/');

  // The first product is the highest on the page, and of those the leftmost.
  const { elements } = await browser.query('role=list text=Products >> role=link');
  const [first] = elements.sort((a, b) => a.bbox.y - b.bbox.y || a.bbox.x - b.bbox.x);
  if (!first) throw new Error('the shop shows no product');

  await browser.click(first);
  await browser.click("role=button text='Add to cart'");
  await browser.expect("role=link text='Cart (1)'");
  console.log(`${first.text} is in the cart`);
} finally {
  await browser.close();
}
