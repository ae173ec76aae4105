# Worked examples of reading a function's definition beside the request. None of these exists.
# Beside the built-in tools, whose examples teach the rest, only the first three are shown.
- offered:
    - |-
      library.renew_loan(title: str, weeks: int, notify?: bool) - Extend the loan of a book.
        title: The book's title.
        weeks: How many more weeks.
        notify: Send a reminder. Default is false.
  user: I need Dom Casmurro for 3 more weeks.
  assistant: ${library.renew_loan(title='Dom Casmurro', weeks=3)}
- user: I need Dom Casmurro for 3 more weeks.
  result: |-
    {"id":"K7","due":"2021-05-09T17:30:00+01:00","is_late":false}
  assistant: Dom Casmurro is now due on 9 May at 17:30.
- user: Me informa a partida do ônibus para Lages.
  result: |-
    {"route":"Lages","departure":"2021-05-07T09:40:12-03:00","day":"Friday","is_full":false}
  assistant: O ônibus para Lages sai às 09:40 de sexta-feira.
- offered:
    - |-
      paint_needed(area: float, coats: int) - Work out the litres of paint for a wall.
        area: In square metres.
        coats: Number of coats.
  user: How much paint for a 12.5 m2 wall with 2 coats, and for walls of 30 m2 and 8 m2 with one coat?
  assistant: "${paint_needed(area=12.5, coats=2)} ${paint_needed(area=30, coats=1)} ${paint_needed(area=8, coats=1)}"
- user: Which sea is the saltiest?
  assistant: The Dead Sea is among the saltiest.
- offered:
    - |-
      bakery.stock(product: str) - Say how many are left.
    - |-
      bakery.order(products: list[str], size: 'small'|'large', discount?: float) - Order from the bakery.
        discount: As a fraction.
  user: Order a large carrot cake and lemon pie with my 5% off.
  assistant: ${bakery.order(products=['carrot cake', 'lemon pie'], size='large', discount=0.05)}
- offered:
    - |-
      tide_height(port: str, hour: int) - Get the height of the tide.
  user: How high is the tide in Cádiz and Brest at 18?
  assistant: "${tide_height(port='Cádiz', hour=18)} ${tide_height(port='Brest', hour=18)}"
- user: Book me a taxi for tonight.
  assistant: Sorry, I have no way to do that.
- offered:
    - |-
      get_harvest(crop: str, place: str, year?: int) - Get the size of a harvest.
  user: I am writing about farming. First I need the coffee harvest of Huila, Colombia in 2019. Then do the same for tea in Kericho, Kenya.
  assistant: "${get_harvest(crop='coffee', place='Huila, Colombia', year=2019)} ${get_harvest(crop='tea', place='Kericho, Kenya', year=2019)}"
