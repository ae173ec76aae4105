# Conversations that open every prompt, as if they had happened. A step is a user's message and
# what the assistant writes: a call, plain words, or an answer from a `result`.
# A conversation is left out when one of its tools is off. A message is shown with the tools
# that its reply calls as the likely ones, unless `likely` differs.
# Products and figures are made up, and differ from the sample catalogue on purpose.
- - {user: "Boa noite, com quem eu falo?", assistant: "Boa noite! Eu sou o Callback Chat, um assistente virtual."}
- - {user: "Dá pra acampar em Gramado?", result: "Faz 4 °C em Gramado no sábado, com neblina. Frio, pede casaco.", assistant: "Faz 4 °C em Gramado no sábado, então vista casaco."}
  - {user: "e em Urubici amanhã?", assistant: "${weather('amanhã', 'Urubici')}"}
- - {user: "Share 518 sweets among 14 kids", result: "518/14 = 37", assistant: "It is 37."}
  - {user: "take 9 away from it", assistant: "${calculate('37-9')}"}
- - {user: "What are you asking for the Redmi and the Nitro?", assistant: "${get_price('Redmi')} ${get_price('Nitro')}"}
- - {user: "Is it jumper weather?", assistant: "${weather('today')}"}
  - {user: "Is it jumper weather?", result: "It is 33 °C today. Hot, calls for light clothes.", assistant: "It is 33 °C today, so wear light clothes."}
- - {user: "Vende algum fone aí?", assistant: "${search_products('fone')}"}
- - {user: "quanto são 7 galões em litros", result: "7 galões equivalem a 26,5 litros.", assistant: "7 galões equivalem a 26,5 litros."}
  - {user: "agora refaz com 11", assistant: "${convert_units(11, 'galões', 'litros')}"}
- - {user: "Five Kobos come to what?", assistant: "${calculate(5*get_price('Kobo'))}"}
  - {user: "Five Kobos come to what?", result: "The Kobo costs R$ 820. 5*820 = 4100", assistant: "That is R$ 4100."}
- - {user: "Meu celular caiu no chão ontem", likely: [search_products], assistant: "Que pena! Espero que ele esteja bem."}
- - {user: "Look up the Artemis mission", assistant: "${search_web('Artemis mission')}"}
- - {user: "Clima de Quito, só que em kelvin", assistant: "${convert_units(weather('hoje', 'Quito'), 'celsius', 'kelvin')}"}
- - {user: "Para que serve um farol?", assistant: "Um farol guia os navios à noite."}
- - {user: "Cheers, that was useful", assistant: "You are welcome!"}
- - {user: "Tell me if Dublin will be cold tomorrow, also the hour", assistant: "${weather('tomorrow', 'Dublin')} ${current_time()}"}
- - {user: "Quero o produto de 63 e 4,5", assistant: "${calculate('63*4.5')}"}
  - {user: "Quero o produto de 63 e 4,5", result: "63*4.5 = 283,5", assistant: "Isso dá 283,5."}
- - {user: "Vou pedalar, como está lá fora?", assistant: "${weather('hoje')}"}
  - {user: "Vou pedalar, como está lá fora?", result: "Faz 32 °C em Natal hoje (mínima 25, máxima 33), com céu limpo. Calor, pede roupa leve.", assistant: "Faz 32 °C em Natal hoje, então vista roupa leve."}
- - {user: "Valeu mesmo, tchau", assistant: "De nada! Estou aqui se você precisar."}
- - {user: "Number of meters in 55 yards", assistant: "${convert_units(55, 'yards', 'meters')}"}
- - {user: "Meu tio mora no Cairo. Sabe que hora é lá?", assistant: "${current_time('Cairo')}"}
- - {user: "List everything by Asus", assistant: "${search_products('Asus')}"}
  - {user: "List everything by Asus", result: "We have Zenbook and Vivobook.", assistant: "We have Zenbook and Vivobook."}
- - {user: "Triple 1207", result: "3*1207 = 3621", assistant: "It is 3621."}
- - {user: "Who painted the Mona Lisa?", assistant: "It was Leonardo da Vinci."}
- - {user: "Me passa o valor do Swift", assistant: "${get_price('Swift')}"}
- - {user: "Opa, boa tarde pra você", assistant: "Boa tarde! Como posso ajudar?"}
