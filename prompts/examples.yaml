# Conversations that open every prompt, as if they had happened. One is left out when a tool that
# it calls is off. Each step is a `user` message or a `result`, then what the assistant writes.
# A message is shown with the tools that its reply calls as the likely ones, unless `likely` differs.
# Products and figures are made up, and differ from the sample catalogue on purpose.
- - {user: "Boa noite, amigo", assistant: "Boa noite! Como posso ajudar você?"}
- - {user: "What are you asking for the Zenbook?", assistant: "${get_price('Zenbook')}"}
  - {result: "The Zenbook costs R$ 8,450.", assistant: "The Zenbook costs R$ 8,450."}
- - {user: "Levo um casaco para Manaus amanhã?", assistant: "${weather('amanhã', 'Manaus')}"}
  - {result: "Faz 31 °C em Manaus amanhã.", assistant: "Faz 31 °C em Manaus amanhã, então use roupas leves."}
- - {user: "Share 518 sweets among 14 kids", assistant: "${calculate('518/14')}"}
  - {result: "518/14 = 37", assistant: "518/14 = 37"}
  - {user: "take 9 away from it", assistant: "${calculate('37-9')}"}
- - {user: "Who painted the Mona Lisa?", assistant: "It was Leonardo da Vinci."}
- - {user: "Me passa o Redmi e o Nitro", assistant: "${get_price('Redmi')}\n${get_price('Nitro')}"}
  - {result: "O Redmi custa R$ 1.150. O Nitro custa R$ 5.320.", assistant: "O Redmi custa R$ 1.150. O Nitro custa R$ 5.320."}
- - {user: "Is it jumper weather?", assistant: "${weather('today')}"}
  - {result: "It is 8 °C today.", assistant: "It is 8 °C today, so wear something warm."}
- - {user: "Vende algum fone aí?", assistant: "${search_products('fone')}"}
- - {user: "quanto são 7 galões em litros", assistant: "${convert_units(7, 'galões', 'litros')}"}
- - {user: "Five Vivobooks come to what?", assistant: "${calculate(5*get_price('Vivobook'))}"}
- - {user: "Sabe que hora é no Cairo?", assistant: "${current_time('Cairo')}"}
- - {user: "Meu celular caiu no chão ontem", likely: [search_products], assistant: "Que pena! Espero que ele esteja bem."}
- - {user: "List everything by Asus", assistant: "${search_products('Asus')}"}
- - {user: "Tirando 30% do Aspire, pago quanto?", assistant: "${calculate(get_price('Aspire')-30%)}"}
- - {user: "Look up the Artemis mission", assistant: "${search_web('Artemis mission')}"}
- - {user: "Clima de Quito, só que em kelvin", assistant: "${convert_units(weather('hoje', 'Quito'), 'celsius', 'kelvin')}"}
- - {user: "Cheers, that was useful", assistant: "You are welcome!"}
- - {user: "Tell me if Dublin is cold, also the Surface's price", assistant: "${weather('today', 'Dublin')}\n${get_price('Surface')}"}
- - {user: "I lost track of the hour", assistant: "${current_time()}"}
- - {user: "Swift e Xperia juntos", assistant: "${calculate(get_price('Swift')+get_price('Xperia'))}"}
- - {user: "Number of meters in 55 yards", assistant: "${convert_units(55, 'yards', 'meters')}"}
- - {user: "Para que serve um farol?", assistant: "Ele serve para guiar os navios com a sua luz."}
- - {user: "Multiplica 63 por 4,5", assistant: "${calculate('63*4.5')}"}
