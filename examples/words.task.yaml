# tabd run examples/words.task.yaml --param url="$PWD/examples/shop/index.html"
# It needs no model. With --pin, each act step is replaced by the queries that it came to.
version: 1
name: Order a product, in words
params:
  url: http://localhost:8000/
  product: Coffee mug
  customer: Ada
steps:
  - navigate: ${url}
  - act: Type "${product}" into the search field
    then: { has_text: 1 product }
  - act: Click Add to cart, then click the Cart link
  - act: Type "${customer}" into Name and "ada@example.com" into Email
  - act: Select Germany from the Country dropdown and tick Gift wrap
  - act: Click Place order
  - expect: { has_text: "Thank you, ${customer}!" }
  - expect: { has_text: "on its way to Germany, gift wrapped" }
