def validar_cpf(numero):
    return len(numero) == 11
